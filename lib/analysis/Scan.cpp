#include "analysis/Scan.h"
#include "analysis/Constructs.h"
#include "analysis/Library.h"
#include "analysis/Types.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace ie {
namespace {

/// Of statements and calls together. Deeper code counts as unknown.
constexpr unsigned deepestScan = 1500;

void noteFirst(const Stmt *&first, const Stmt &stmt) {
  if (!first)
    first = &stmt;
}

/// A library's function touches what it is given, whatever its text does.
bool goesByContract(const Frame &frame) {
  return !frame.isScanned && isLibrary(*frame.function);
}

QualType classAround(const FunctionDecl &function) {
  const auto *owner = dyn_cast<CXXRecordDecl>(function.getParent());
  return owner ? QualType(owner->getTypeForDecl(), 0) : QualType();
}

bool mayWriteThrough(QualType parameter) {
  return (parameter->isPointerType() || parameter->isReferenceType()) &&
         !parameter->getPointeeType().isConstQualified();
}

bool isStream(QualType type, const ASTContext &ast) {
  const QualType object = type->isPointerType() ? type->getPointeeType() : type;
  return isLibraryClass(object, "std::basic_ostream") ||
         (!ast.getFILEType().isNull() &&
          ast.hasSameUnqualifiedType(object, ast.getFILEType()));
}

bool promisesConstant(const FunctionDecl &function, int parameter) {
  if (parameter == Touch::thisParameter)
    return cast<CXXMethodDecl>(function).isConst();
  const QualType pointee =
      function.getParamDecl(unsigned(parameter))->getType()->getPointeeType();
  return !pointee.isNull() && pointee.isConstQualified();
}

/// A view that a library call has just made, and whose operands it has touched.
bool isFreshLibraryValue(const Expr &expr) {
  const auto isCallback = [](const Expr *argument) {
    const QualType type = argument->getType();
    return type->isFunctionType() || type->isFunctionPointerType() ||
           type->isMemberPointerType() ||
           hasCallOperator(type->getAsCXXRecordDecl());
  };
  const std::optional<CallParts> call =
      asCall(bare(*expr.IgnoreUnlessSpelledInSource()));
  return call && call->callee && isLibrary(*call->callee) &&
         !isAccessor(*call->callee) && !call->callee->isTrivial() &&
         llvm::none_of(call->arguments, isCallback) &&
         !call->callee->getReturnType()->isPointerType() &&
         !expr.IgnoreUnlessSpelledInSource()->isGLValue();
}

bool makesNumberAt(const CXXNewExpr &creation, const Expr &place) {
  return creation.getOperatorNew()->isReservedGlobalPlacementOperator() &&
         creation.getAllocatedType()->isArithmeticType() &&
         place.getType().getCanonicalType().getUnqualifiedType() ==
             creation.getType().getCanonicalType();
}

/// True if no operand is evaluated after the object that `stmt` accesses.
bool locatesLast(const Stmt &stmt, const LangOptions &language) {
  return isa<CastExpr, UnaryOperator>(stmt) ||
         (isa<BinaryOperator>(stmt) && language.CPlusPlus17);
}

} // namespace

const Stmt *deadBranchOf(const Stmt &stmt) {
  const auto *branch = dyn_cast<IfStmt>(&stmt);
  const auto *choice = dyn_cast<ConditionalOperator>(&stmt);
  const Expr *test = branch   ? branch->getCond()
                     : choice ? choice->getCond()
                              : nullptr;
  const auto *name =
      test ? dyn_cast<DeclRefExpr>(test->IgnoreParenImpCasts()) : nullptr;
  const auto *constant =
      name ? dyn_cast<EnumConstantDecl>(name->getDecl()) : nullptr;
  if (!constant || name->isValueDependent())
    return nullptr;
  const bool holdsTrue = !constant->getInitVal().isZero();
  const Stmt *dead =
      branch ? (holdsTrue ? branch->getElse() : branch->getThen())
             : (holdsTrue ? choice->getFalseExpr() : choice->getTrueExpr());
  return dead && !holds<LabelStmt, SwitchCase>(*dead) ? dead : nullptr;
}

bool Access::storesPointer() const {
  return writes && (type.empty() || type == pointerClass) &&
         !(isWhole && object->getType()->isArithmeticType());
}

Access accessTo(const Expr &lvalue, bool isPointer, bool writes,
                const Frame &frame, EffectAnalysis &effects) {
  Locator locator(effects.variables);
  const Places places = isPointer ? locator.placesBehind(lvalue, frame)
                                  : locator.placesOf(lvalue, frame);
  const QualType type =
      isPointer ? lvalue.getType()->getPointeeType() : lvalue.getType();
  const Step pointer = isPointer ? stepOf(spelled(lvalue)) : Step();
  const bool hasAnyType =
      isPunned(pointer.kind == Step::Kind::AddressOf ? *pointer.base
                                                     : lvalue) ||
      (writes && type->isRecordType() && holdingOf(type) == Holding::Views);
  Access access = {&frame,
                   &lvalue,
                   &lvalue,
                   isPointer,
                   "",
                   places,
                   writes,
                   hasAnyType ? "" : aliasClassOf(type, effects.unit.ast),
                   hasAnyType ? "" : memberOf(places)};
  access.isWhole = true;
  return access;
}

const Expr *operandOf(const CallParts &call, int parameter) {
  if (parameter == Touch::thisParameter)
    return call.object;
  return size_t(parameter) < call.arguments.size()
             ? call.arguments[size_t(parameter)]
             : nullptr;
}

void Scan::scan(const Stmt &stmt, const Frame &frame) {
  if (effects.depth >= deepestScan)
    return noteUnknown(stmt, "code nested too deeply");
  ++effects.depth;
  if (!intercept(stmt, frame)) {
    const size_t first = accesses.size();
    scanNode(stmt, frame);
    const size_t end = accesses.size();
    const unsigned updatesBefore = updatesSeen;
    scanChildren(stmt, frame);
    if (updatesSeen != updatesBefore &&
        !locatesLast(stmt, effects.unit.ast.getLangOpts()))
      for (size_t i = first; i < end; ++i)
        accesses[i].straddlesUpdate = true;
  }
  --effects.depth;
}

void Scan::scanChildren(const Stmt &stmt, const Frame &frame) {
  if (const auto *trait = dyn_cast<UnaryExprOrTypeTraitExpr>(&stmt);
      (trait && !trait->getTypeOfArgument()->isVariablyModifiedType()) ||
      isa<CXXNoexceptExpr>(stmt))
    return;
  if (const auto *generic = dyn_cast<GenericSelectionExpr>(&stmt))
    return scan(*generic->getResultExpr(), frame);
  const Stmt *dead = deadBranchOf(stmt);
  forEachChild(stmt, [&](const Stmt &child) {
    if (&child != dead)
      scan(child, frame);
  });
}

void Scan::scanNode(const Stmt &stmt, const Frame &frame) {
  if (std::string name = unknownConstructIn(stmt); !name.empty()) {
    noteFirst(unknownConstruct, stmt);
    // In a callee, any directive is known to synchronise.
    if (!isa<OMPExecutableDirective>(stmt))
      noteUnknown(stmt, std::move(name));
  }
  const auto *expr = dyn_cast<Expr>(&stmt);
  if (const auto *cast = dyn_cast<CastExpr>(&stmt)) {
    if (cast->getCastKind() == CK_LValueToRValue ||
        cast->getCastKind() == CK_LValueToRValueBitCast)
      addLvalue(*cast->getSubExpr(), false, frame);
  } else if (const auto *binary = dyn_cast<BinaryOperator>(&stmt)) {
    if (binary->isAssignmentOp())
      addLvalue(*binary->getLHS(), true, frame);
  } else if (const auto *unary = dyn_cast<UnaryOperator>(&stmt)) {
    if (unary->isIncrementDecrementOp())
      addLvalue(*unary->getSubExpr(), true, frame);
  } else if (const VarDecl *variable = isa<DeclRefExpr, MemberExpr>(stmt)
                                           ? stepOf(*expr).variable
                                           : nullptr) {
    if (isThreadLocal(*variable))
      scanThreadLocal(*variable, stmt, frame);
  } else if (const std::optional<CallParts> call = asCall(stmt)) {
    scanCall(*call, *expr, frame);
  } else if (const auto *declaration = dyn_cast<DeclStmt>(&stmt)) {
    for (const Decl *decl : declaration->decls())
      if (const auto *local = dyn_cast<VarDecl>(decl))
        scanDeclaration(*local, stmt, frame);
  } else if (const auto *handler = dyn_cast<CXXCatchStmt>(&stmt)) {
    if (const VarDecl *caught = handler->getExceptionDecl()) {
      if (caught->hasInit())
        scan(*caught->getInit(), frame);
      scanDestruction(caught->getType(), stmt, frame);
    }
  } else if (const auto *raise = dyn_cast<CXXThrowExpr>(&stmt)) {
    if (raise->getSubExpr())
      scanDestruction(raise->getSubExpr()->getType(), stmt, frame);
  } else if (const auto *inherited =
                 dyn_cast<CXXInheritedCtorInitExpr>(&stmt)) {
    addEffects(*inherited->getConstructor(), {}, stmt, frame);
  } else if (isa<CXXBindTemporaryExpr>(stmt)) {
    scanDestruction(expr->getType(), stmt, frame);
  } else if (const auto *deletion = dyn_cast<CXXDeleteExpr>(&stmt)) {
    touchArgument(*deletion->getArgument(), true, *expr, frame);
    const CXXRecordDecl *record =
        deletion->getDestroyedType()->getAsCXXRecordDecl();
    if (record && record->hasDefinition() && record->isPolymorphic() &&
        !record->isEffectivelyFinal())
      noteUnknown(stmt, "a virtual destructor");
    scanDestruction(deletion->getDestroyedType(), stmt, frame);
    addEffects(*deletion->getOperatorDelete(), {}, stmt, frame);
  } else if (const auto *creation = dyn_cast<CXXNewExpr>(&stmt)) {
    addEffects(*creation->getOperatorNew(), {}, stmt, frame);
    for (const Expr *place : creation->placement_arguments())
      if (makesNumberAt(*creation, spelled(*place)) && !goesByContract(frame))
        accesses.push_back(
            accessTo(spelled(*place), true, true, frame, effects));
      else
        touchArgument(*place, true, *expr, frame);
  } else if (isa<AtomicExpr>(stmt) || (isa<OMPExecutableDirective>(stmt) &&
                                       !isa<OMPSimdDirective>(stmt))) {
    noteFirst(synchronises, stmt);
  } else if (isa<AsmStmt>(stmt) && !goesByContract(frame)) {
    noteUnknown(stmt, "asm");
  }
}

/// A thread's first use of one such global may initialise all of the unit's.
void Scan::scanThreadLocal(const VarDecl &variable, const Stmt &site,
                           const Frame &frame) {
  noteFirst(usesThreadIdentity, site);
  const VarDecl *definition = variable.getDefinition();
  if (variable.isStaticLocal() || !effects.unit.ast.getLangOpts().CPlusPlus ||
      variable.getTLSKind() == VarDecl::TLS_Static ||
      (definition && !hasDynamicInitialiser(*definition) &&
       !definition->needsDestruction(effects.unit.ast)))
    return;
  if (!definition)
    return noteUnknown(site,
                       "the initialiser of " + variable.getNameAsString());
  if (!std::exchange(hasInitialisedThread, true))
    for (const Expr *initialiser : effects.threadInitialisers())
      scan(*initialiser, frame);
}

/// What a declaration runs, beside the initialiser that is its child.
void Scan::scanDeclaration(const VarDecl &variable, const Stmt &site,
                           const Frame &frame) {
  scanDestruction(variable.getType(), site, frame);
  if (const auto *whole = dyn_cast<DecompositionDecl>(&variable))
    for (const BindingDecl *binding : whole->bindings())
      if (const VarDecl *holder = binding->getHoldingVar())
        scan(*holder->getInit(), frame);
  scanSizes(variable.getType()->getPointeeType(), frame);
}

void Scan::scanParameters(const Frame &frame) {
  for (const ParmVarDecl *parameter : frame.function->parameters())
    scanSizes(parameter->getOriginalType(), frame);
}

void Scan::scanSizes(QualType type, const Frame &frame) {
  while (!type.isNull() && type->isVariablyModifiedType()) {
    const VariableArrayType *array =
        effects.unit.ast.getAsVariableArrayType(type);
    if (array && array->getSizeExpr())
      scan(*array->getSizeExpr(), frame);
    type = type->isArrayType()
               ? effects.unit.ast.getAsArrayType(type)->getElementType()
               : type->getPointeeType();
  }
}

void Scan::addLvalue(const Expr &lvalue, bool writes, const Frame &frame) {
  if (lvalue.getType().isVolatileQualified() ||
      lvalue.getType()->isAtomicType())
    noteFirst(synchronises, lvalue);
  if (goesByContract(frame))
    return;
  // One side may be a constant that has no address to watch.
  if (const Step choice = stepOf(spelled(lvalue));
      choice.kind == Step::Kind::Choice && !writes &&
      lvalue.getType()->isScalarType()) {
    for (const Expr *side : {choice.base, choice.other})
      if (side->isGLValue())
        addLvalue(*side, false, frame);
    return;
  }
  Access &access =
      accesses.emplace_back(accessTo(lvalue, false, writes, frame, effects));
  // A base is copied without the members around it, or in its padding.
  const ASTContext &ast = effects.unit.ast;
  if (const QualType type = lvalue.getType();
      type->isRecordType() && !type->isIncompleteType())
    access.isWhole =
        ast.hasSameUnqualifiedType(type, spelled(lvalue).getType()) &&
        ast.getTypeInfoDataSizeInChars(type).Width ==
            ast.getTypeSizeInChars(type);
  if (lvalue.getObjectKind() == OK_Ordinary)
    return;
  // A bit-field has no address, so the object around it stands for it.
  const Step step = stepOf(lvalue);
  access.object = step.field ? step.base : nullptr;
  access.objectIsPointer = step.isArrow;
  access.isWhole = false;
}

void Scan::addOutput(const Expr &site, const Frame &frame) {
  // A name with a space is one that no code can spell.
  accesses.push_back({&frame, &site, nullptr, false, "the outside world",
                      Places(1), true, outputClass.str(), ""});
}

void Scan::scanDestruction(QualType type, const Stmt &site,
                           const Frame &frame) {
  const CXXRecordDecl *record =
      type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record && record->hasDefinition() && !record->hasTrivialDestructor() &&
      record->getDestructor())
    addEffects(*record->getDestructor(), {}, site, frame);
}

void Scan::scanCall(const CallParts &call, const Expr &site,
                    const Frame &frame) {
  if (!call.callee) {
    if (!isa<CXXPseudoDestructorExpr>(
            cast<CallExpr>(site).getCallee()->IgnoreParens()))
      noteUnknown(site, "a function pointer");
    return;
  }
  // A destructor's effects leave its own object out, as dying with the caller.
  if (isa<CXXDestructorDecl>(call.callee) && !call.callee->isTrivial() &&
      !goesByContract(frame))
    return noteUnknown(site, "an explicit destructor call");
  if (call.isVirtual) {
    const Overriders &overriders =
        effects.overridersOf(cast<CXXMethodDecl>(*call.callee));
    if (!overriders)
      return noteUnknown(site, call.callee->getQualifiedNameAsString());
    // An overrider's object is larger than the base that the call names.
    for (const FunctionDecl *overrider : *overriders) {
      const size_t first = accesses.size();
      addEffects(*overrider, call, site, frame);
      for (Access &access : llvm::drop_begin(accesses, first))
        access.object = access.object == call.object ? nullptr : access.object;
    }
    return;
  }
  const bool isTrivial =
      call.callee->isTrivial() && isa<CXXMethodDecl>(call.callee);
  // Even an accessor may call the user's code.
  if (!isTrivial)
    addEffects(*call.callee, call, site, frame);
  const Behaviour behaviour = behaviourOf(*call.callee);
  if (behaviour == Behaviour::Outputs)
    addOutput(site, frame);
  // The program's own stream may have its arrays for a buffer, or run its code.
  const auto isOwnStream = [&](const Expr *operand) {
    return operand && isStream(operand->getType(), effects.unit.ast) &&
           !uses(*operand, [&](const VarDecl &variable) {
             return effects.unit.sources().isInSystemHeader(
                 variable.getLocation());
           });
  };
  if (behaviour == Behaviour::Outputs && !goesByContract(frame) &&
      (isOwnStream(call.object) || llvm::any_of(call.arguments, isOwnStream)))
    noteUnknown(site, "a stream of the program's own");
  if (goesByContract(frame))
    return addLentResult(*call.callee, site, frame);
  if (isLibrary(*call.callee))
    addMovedCursors(call, frame);
  if (isLibraryClass(classAround(*call.callee),
                     "Eigen::SparseCompressedBase::InnerIterator"))
    return scanSparseCursor(call, site, frame);
  if (isAccessor(*call.callee)) {
    // A map takes its key by reference.
    if (call.object && call.callee->getIdentifier())
      for (const Expr *key : call.arguments)
        if (key->isGLValue())
          touchArgument(*key, false, site, frame);
    return;
  }
  if (isTrivial) {
    if (call.object && !call.arguments.empty())
      call.object->isGLValue() ? addLvalue(*call.object, true, frame)
                               : touchArgument(*call.object, true, site, frame);
    if (!call.arguments.empty())
      addLvalue(*call.arguments.front(), false, frame);
  } else if (isLibrary(*call.callee) || behaviour == Behaviour::Outputs ||
             behaviour == Behaviour::TouchesArguments) {
    scanLibraryCall(call, site, frame);
  }
}

/// The library may use what the user's function lends it, such as a reference.
void Scan::addLentResult(const FunctionDecl &callee, const Expr &site,
                         const Frame &frame) {
  const QualType result = callee.getReturnType(),
                 lent = result->getPointeeType();
  const OverloadedOperatorKind op = callee.getOverloadedOperator();
  if (!lent.isNull() && !isLibrary(callee) && callee.hasBody() &&
      !callee.isExternC() && !callee.isImplicit() &&
      !callee.isReservedGlobalPlacementOperator() &&
      !CXXOperatorCallExpr::isAssignmentOp(op) && op != OO_PlusPlus &&
      op != OO_MinusMinus)
    accesses.push_back({&frame, &site, nullptr, false, "", Places(1),
                        mayWriteThrough(result),
                        aliasClassOf(lent, effects.unit.ast), ""});
}

/// The iterators and pointers that a library call may itself change.
void Scan::addMovedCursors(const CallParts &call, const Frame &frame) {
  const auto add = [&](const Expr &operand, bool isCursorOrPointer) {
    const VarDecl *variable = variableNamedBy(&operand);
    if (!isCursorOrPointer || !operand.isLValue() ||
        operand.getType().isConstQualified() ||
        (variable && variable->isImplicit()))
      return;
    addLvalue(operand, true, frame);
    accesses.back().type = pointerClass.str();
  };
  if (call.object && call.object->getType()->isPointerType()) {
    if (!cast<CXXMethodDecl>(call.callee)->isConst() &&
        isCursor(call.object->getType()->getPointeeType()))
      accesses.push_back(accessTo(*call.object, true, true, frame, effects));
  } else if (call.object) {
    add(*call.object, isCursor(call.object->getType()));
  }
  if (!isAccessor(*call.callee))
    for (const Expr *argument : call.arguments)
      add(*argument, isCursor(argument->getType()) ||
                         argument->getType()->isPointerType());
}

/// It reads the matrix's indices, and only locates its values.
void Scan::scanSparseCursor(const CallParts &call, const Expr &site,
                            const Frame &frame) {
  const auto &method = cast<CXXMethodDecl>(*call.callee);
  if (call.object && !method.isConst()) {
    accesses.push_back(accessTo(*call.object,
                                call.object->getType()->isPointerType(), true,
                                frame, effects));
    accesses.back().type = pointerClass.str();
  }
  for (const FieldDecl *field : method.getParent()->fields())
    if (field->getName() == "m_indices")
      accesses.push_back(
          {&frame, &site, nullptr, false, "", Places(1), false,
           aliasClassOf(field->getType()->getPointeeType(), effects.unit.ast),
           ""});
}

void Scan::scanLibraryCall(const CallParts &call, const Expr &site,
                           const Frame &frame) {
  if (const auto *method = dyn_cast<CXXMethodDecl>(call.callee);
      method && call.object) {
    // A constant view may still lead to elements that are not.
    const Expr &object = *call.object->IgnoreParenBaseCasts();
    touchArgument(object,
                  !method->isConst() ||
                      holdingOf(object.getType()) == Holding::Views,
                  site, frame);
  }
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const Expr &argument = *call.arguments[i]->IgnoreParenBaseCasts();
    const QualType parameter = i < call.callee->getNumParams()
                                   ? call.callee->getParamDecl(i)->getType()
                                   : argument.getType();
    const bool isView = argument.getType()->isRecordType() &&
                        holdingOf(argument.getType()) == Holding::Views;
    if (argument.isGLValue() || isView || argument.getType()->isPointerType())
      touchArgument(argument, mayWriteThrough(parameter) || isView, site,
                    frame);
  }
}

void Scan::touchArgument(const Expr &argument, bool writes, const Expr &site,
                         const Frame &frame) {
  const QualType type = argument.getType();
  const QualType pointee =
      type->isPointerType() ? type->getPointeeType() : type;
  const auto *closure = type->getAsCXXRecordDecl();
  if (goesByContract(frame) || isStream(type, effects.unit.ast) ||
      type->isFunctionType() || type->isFunctionPointerType() ||
      (closure && closure->isLambda()) || isFreshLibraryValue(argument))
    return;
  if (holdingOf(type) == Holding::Itself) {
    if (argument.isGLValue()) {
      addLvalue(argument, writes, frame);
      accesses.back().isWhole = false;
    }
    return;
  }
  // The library may follow pointers among the elements, or hand them to a
  // callback.
  const bool leadsFurther = type->isRecordType()
                                ? elementTypeOf(type).isNull()
                                : holdingOf(pointee) == Holding::Views;
  accesses.push_back({&frame, &site, nullptr, false, "",
                      leadsFurther
                          ? Places(1)
                          : displaced(locator.placesBehind(argument, frame)),
                      writes, elementClassOf(type, effects.unit.ast), ""});
  if (argument.isLValue() && isContiguous(type))
    accesses.back().container = &argument;
}

void Scan::addEffects(const FunctionDecl &callee, const CallParts &call,
                      const Stmt &site, const Frame &frame) {
  const Effects &known = effects.of(callee);
  callees.insert(&callee);
  calls.insert({&callee, &site});
  if (known.synchronises)
    noteFirst(synchronises, site);
  if (known.usesThreadIdentity)
    noteFirst(usesThreadIdentity, site);
  if (!known.unknownCallee.empty())
    noteUnknown(site, known.unknownCallee);

  for (const Touch &touch : known.touches) {
    Access access = {&frame,       &site,        nullptr,
                     false,        touch.global, Places(1),
                     touch.writes, touch.type,   touch.field};
    const bool isThis = touch.parameter == Touch::thisParameter;
    if (touch.root == Touch::Root::Parameter ||
        touch.root == Touch::Root::ParameterArray) {
      const Expr *argument = operandOf(call, touch.parameter);
      // The object under construction or destruction is the caller's own.
      if (!argument && isThis &&
          isa<CXXConstructorDecl, CXXDestructorDecl>(callee))
        continue;
      // What the library passes on, its caller has touched by signature, which
      // says nothing of `mutable` members.
      if (goesByContract(frame)) {
        if (!touch.writes || isLibrary(callee) ||
            !promisesConstant(callee, touch.parameter))
          continue;
      } else if (argument) {
        const bool isPointer =
            argument->isPRValue() && argument->getType()->isPointerType();
        access.places = isPointer ? locator.placesBehind(*argument, frame)
                                  : locator.placesOf(*argument, frame);
        if (touch.root == Touch::Root::Parameter) {
          access.object = argument;
          access.objectIsPointer = isPointer;
        } else {
          access.places = displaced(access.places);
        }
      }
    }
    accesses.push_back(std::move(access));
  }
}

void Scan::noteUnknown(const Stmt &site, std::string name) {
  noteFirst(callsUncheckable, site);
  if (!callsUnknown) {
    callsUnknown = &site;
    unknownCallee = std::move(name);
  }
}

bool isPure(const Expr &expr, const Frame &frame, EffectAnalysis &effects) {
  Scan scan(effects);
  scan.scan(expr, frame);
  return !scan.synchronises && !scan.callsUnknown &&
         llvm::none_of(scan.accesses, [](const Access &access) {
           return access.writes &&
                  llvm::any_of(access.places, [](const Place &place) {
                    return place.root != Place::Root::Temporary;
                  });
         });
}

} // namespace ie

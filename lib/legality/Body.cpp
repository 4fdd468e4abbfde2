#include "legality/Body.h"
#include "analysis/Library.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "legality/Text.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace ie {
namespace {

constexpr size_t mostHelperCalls = 256;

/// The lock that `stmt` sets or unsets, as `verb` says.
const Expr *lockArgument(const Stmt &stmt, Behaviour verb) {
  const std::optional<CallParts> call =
      asCall(isa<Expr>(stmt) ? bare(cast<Expr>(stmt)) : stmt);
  return call && call->callee && behaviourOf(*call->callee) == verb
             ? call->arguments[0]
             : nullptr;
}

/// True if a copy under another name, with more parameters, would be compiled
/// as the function is.
bool hasOnlyPlainAttributes(const FunctionDecl &function) {
  return llvm::all_of(
      function.getMostRecentDecl()->attrs(), [](const Attr *attribute) {
        return attribute->isImplicit() ||
               isa<AlwaysInlineAttr, NoInlineAttr, FlattenAttr, HotAttr,
                   ColdAttr, UnusedAttr, UsedAttr, NoThrowAttr, NoDebugAttr,
                   ArtificialAttr, WarnUnusedResultAttr, VisibilityAttr,
                   OMPDeclareSimdDeclAttr, OMPDeclareTargetDeclAttr>(attribute);
      });
}

/// A copy under another name would be no friend.
bool isFriend(const FunctionDecl &function) {
  const auto befriends = [](const Decl *decl) {
    return decl->getFriendObjectKind();
  };
  const FunctionTemplateDecl *generic = function.getDescribedFunctionTemplate();
  return llvm::any_of(function.redecls(), befriends) ||
         (generic && llvm::any_of(generic->redecls(), befriends));
}

/// True if `loop` holds only `update`, after declarations of scalars.
bool holdsOnly(const ForStmt &loop, const Stmt &update) {
  const Stmt *last = loop.getBody();
  if (const auto *block = dyn_cast<CompoundStmt>(last)) {
    if (block->body_empty() ||
        !llvm::all_of(llvm::drop_end(block->body()), llvm::IsaPred<DeclStmt>))
      return false;
    last = block->body_back();
  }
  if (const auto *atomic = dyn_cast<OMPAtomicDirective>(last))
    last = atomic->getRawStmt();
  return last == &update;
}

/// What `copyin` and declared reductions run.
llvm::SmallVector<const Expr *> codeAroundLanes(const OMPClause &clause) {
  llvm::SmallVector<const Expr *> code;
  if (const auto *copies = dyn_cast<OMPCopyinClause>(&clause))
    llvm::append_range(code, copies->assignment_ops());
  const auto *reduction = dyn_cast<OMPReductionClause>(&clause);
  if (!reduction)
    return code;
  for (const Expr *operation : reduction->reduction_ops()) {
    const auto *call = dyn_cast_or_null<CallExpr>(operation);
    const auto *name =
        call ? dyn_cast<DeclRefExpr>(&spelled(*call->getCallee())) : nullptr;
    if (const auto *declared =
            name ? dyn_cast<OMPDeclareReductionDecl>(name->getDecl())
                 : nullptr) {
      const VarDecl *fresh = variableNamedBy(declared->getInitPriv());
      code.append({declared->getCombiner(), declared->getInitializer(),
                   fresh ? fresh->getInit() : nullptr});
    }
  }
  for (const Expr *copy : reduction->privates())
    if (const VarDecl *variable = variableNamedBy(copy))
      code.push_back(variable->getInit());
  return code;
}

bool ordersAtomics(const ASTContext &ast) {
  return llvm::any_of(
      ast.getTranslationUnitDecl()->decls(), [](const Decl *decl) {
        const auto *demand = dyn_cast<OMPRequiresDecl>(decl);
        return demand &&
               llvm::any_of(demand->clauselists(),
                            llvm::IsaPred<OMPAtomicDefaultMemOrderClause>);
      });
}

} // namespace

Body::Body(const LoopInstance &loop, const Sharing &sharing,
           EffectAnalysis &effects, const std::set<const Stmt *> &entered)
    : Scan(effects),
      dependence(effects.variables, sharing.changed, sharing.counters),
      loopBody(*loop.directive->getBody()), unit(effects.unit),
      sharing(sharing), entered(entered) {
  const Frame &frame = frames.emplace_back(Frame{loop.function, {}});
  // A parallel range `for` loads its element in each iteration.
  OMPLoopBasedDirective::doForAllLoops(
      loop.directive->getRawStmt(), /*TryImperfectlyNestedLoops=*/true,
      loop.directive->getLoopsNumber(), [&](unsigned, const Stmt *header) {
        if (const auto *range = dyn_cast<CXXForRangeStmt>(header))
          scan(*range->getLoopVarStmt(), frame);
        return false;
      });
  scanClauses(*loop.directive, frame);
  gathers.clear();
  scanStatement(loop.directive->getBody(), frame);
  if (!pragmas.empty() && ordersAtomics(unit.ast))
    noteObstacle(Reason::ObservedUpdate, *pragmas.front().stmt);
}

/// A thread makes, assigns and destroys its clauses' copies while the executor
/// runs.
void Body::scanClauses(const OMPLoopDirective &directive, const Frame &frame) {
  const auto addCalls = [&](const Stmt *code, const Stmt &site) {
    if (code)
      forEachDescendant(*code, [&](const Stmt &stmt) {
        if (const std::optional<CallParts> call = asCall(stmt);
            call && call->callee)
          addEffects(*call->callee, {}, site, frame);
      });
  };
  const auto addConstruction = [&](const Expr *copy) {
    const VarDecl *variable = variableNamedBy(copy);
    const size_t first = accesses.size();
    addCalls(variable ? variable->getInit() : nullptr, directive);
    // No update of this thread's comes before it, so it can miss none.
    accesses.erase(
        std::remove_if(accesses.begin() + long(first), accesses.end(),
                       [](const Access &access) { return !access.writes; }),
        accesses.end());
  };
  for (const OMPClause *clause : directive.clauses()) {
    if (const auto *fresh = dyn_cast<OMPPrivateClause>(clause)) {
      llvm::for_each(fresh->private_copies(), addConstruction);
    } else if (const auto *first = dyn_cast<OMPFirstprivateClause>(clause)) {
      llvm::for_each(first->private_copies(), addConstruction);
    } else if (const auto *last = dyn_cast<OMPLastprivateClause>(clause)) {
      llvm::for_each(last->private_copies(), addConstruction);
      for (const Expr *assignment : last->assignment_ops())
        addCalls(assignment, directive);
    } else {
      // The region's own run outside the lanes, where no update is deferred,
      // but while the team has the gate.
      const size_t known = accesses.size();
      for (const Expr *code : codeAroundLanes(*clause))
        addCalls(code, directive);
      accesses.erase(accesses.begin() + long(known), accesses.end());
    }
  }
  forEachPrivatised(directive, [&](const OMPClause &, const Expr &item,
                                   const VarDecl &variable) {
    scanDestruction(variable.getType().getNonReferenceType(), item, frame);
  });
}

bool Body::isPrivate(const Places &places) const {
  return llvm::all_of(places, [&](const Place &place) {
    return place.root == Place::Root::Temporary
               ? place.reach != Place::Reach::Beyond
               : place.variable && place.isWithinRoot() &&
                     sharing.isPrivate(*place.variable);
  });
}

const Access *Body::findPointerStore() const {
  const auto found = llvm::find_if(accesses, [&](const Access &access) {
    // Locators follow a named pointer, and what the iteration itself declares.
    return access.storesPointer() &&
           !llvm::all_of(access.places, [&](const Place &place) {
             return place.isWithinRoot() &&
                    (place.root == Place::Root::Temporary ||
                     (place.variable &&
                      (sharing.changed.of(*place.variable).isDeclared ||
                       (place.variable->getType()->isPointerType() &&
                        isLocalTo(*place.variable, *access.frame->function)))));
           });
  });
  return found == accesses.end() ? nullptr : &*found;
}

void Body::noteObstacle(Reason reason, const Stmt &where) {
  if (!obstacle)
    obstacle = refusalAt(unit, reason, where);
}

bool Body::intercept(const Stmt &stmt, const Frame &frame) {
  if (isa<OMPCancelDirective, OMPCancellationPointDirective, OMPScanDirective>(
          stmt))
    cancels = &stmt;
  noteGather(stmt, frame);
  return enterHelper(stmt, frame);
}

void Body::noteGather(const Stmt &stmt, const Frame &frame) {
  const auto *cast = dyn_cast<ImplicitCastExpr>(&stmt);
  if (!cast || cast->getCastKind() != CK_LValueToRValue || frame.caller ||
      atomicDepth)
    return;
  const Expr &lvalue = *cast->getSubExpr();
  const QualType type = lvalue.getType();
  if (type->isBuiltinType() && type->isArithmeticType() &&
      !type.isVolatileQualified() && unit.ast.getTypeSize(type) <= 64 &&
      unit.ast.getTypeSize(type) == unit.ast.getTypeAlign(type) &&
      lvalue.getObjectKind() == OK_Ordinary &&
      !isa<AbstractConditionalOperator, BinaryOperator>(bare(lvalue)) &&
      !isPrivate(locator.placesOf(lvalue, frame)) &&
      DependenceFinder(effects.variables, sharing.changed, sharing.counters)
          .of(lvalue, frame)
          .isGather())
    gathers.push_back(&lvalue);
}

/// Here a value is discarded, so the statement may be an update.
void Body::scanStatement(const Stmt *stmt, const Frame &frame) {
  if (!stmt)
    return;
  if (const auto *block = dyn_cast<CompoundStmt>(stmt)) {
    scanSequence(llvm::SmallVector<const Stmt *>(block->body()), frame);
  } else if (const auto *atomic = dyn_cast<OMPAtomicDirective>(stmt)) {
    scanAtomic(*atomic, frame);
  } else if (const auto *critical = dyn_cast<OMPCriticalDirective>(stmt)) {
    pragmas.push_back({stmt, &frame});
    scanLocked(*stmt, critical->getRawStmt(), frame);
  } else if (const auto *simd = dyn_cast<OMPSimdDirective>(stmt)) {
    const auto *loop = dyn_cast<ForStmt>(simd->getRawStmt());
    if (!loop || !isa_and_nonnull<DeclStmt>(loop->getInit()) ||
        !onlyAccumulates(*simd, unit.ast) ||
        !llvm::all_of(simd->clauses(),
                      llvm::IsaPred<OMPReductionClause, OMPSimdlenClause,
                                    OMPSafelenClause, OMPAlignedClause>))
      neededSimd = stmt;
    simdPragmas.push_back({stmt, &frame});
    scanStatement(simd->getRawStmt(), frame);
  } else if (!scanUpdate(*stmt, frame) && !scanControl(*stmt, frame)) {
    const Stmt *before = synchronises;
    scan(*stmt, frame);
    if (synchronises != before)
      noteAtomicUse(*stmt, frame);
  }
}

/// An atomic builtin whose result is used makes the loop a scatter, if a
/// hopeless one.
void Body::noteAtomicUse(const Stmt &stmt, const Frame &frame) {
  forEachDescendant(stmt, [&](const Stmt &inner) {
    const std::optional<Update> update = matchAtomicCall(inner, unit.ast);
    if (update && dependence.of(*update->element, frame).isIrregular()) {
      hasIrregularUpdate = true;
      noteObstacle(Reason::ObservedUpdate, inner);
    }
  });
}

bool Body::scanControl(const Stmt &stmt, const Frame &frame) {
  llvm::SmallVector<const Stmt *, 2> bodies;
  if (const auto *branch = dyn_cast<IfStmt>(&stmt)) {
    bodies = {branch->getThen(), branch->getElse()};
  } else if (const auto *loop = dyn_cast<DoStmt>(&stmt)) {
    bodies = {loop->getBody()};
  } else if (isa<ForStmt, WhileStmt, CXXForRangeStmt, SwitchStmt, SwitchCase,
                 LabelStmt, AttributedStmt>(stmt)) {
    bodies = {nullptr};
    forEachChild(stmt, [&](const Stmt &child) { bodies[0] = &child; });
  } else {
    return false;
  }
  if (const auto *range = dyn_cast<CXXForRangeStmt>(&stmt))
    forEachDescendant(*range->getLoopVarStmt(),
                      [&](const Stmt &part) { rangeLoads[&part] = range; });
  forEachChild(stmt, [&](const Stmt &child) {
    if (!llvm::is_contained(bodies, &child))
      return scan(child, frame);
    innermostLoop = dyn_cast<ForStmt>(&stmt);
    scanStatement(&child, frame);
  });
  return true;
}

void Body::scanSequence(ArrayRef<const Stmt *> statements, const Frame &frame) {
  for (size_t i = 0; i < statements.size(); ++i) {
    if (i + 1 < statements.size() &&
        scanAtomicRef(*statements[i], *statements[i + 1], frame)) {
      ++i;
      continue;
    }
    const Expr *lock = lockArgument(*statements[i], Behaviour::SetsLock);
    const ArrayRef<const Stmt *> held =
        !lock
            ? ArrayRef<const Stmt *>()
            : statements.drop_front(i + 1).take_until([&](const Stmt *stmt) {
                const Expr *unlock = lockArgument(*stmt, Behaviour::UnsetsLock);
                return unlock && isSameExpression(*lock, *unlock, unit.ast);
              });
    const size_t release = i + 1 + held.size();
    if (!lock || release == statements.size()) {
      scanStatement(statements[i], frame);
      continue;
    }
    scan(*lock, frame);
    scanLocked(*statements[i], held, frame);
    scan(*lockArgument(*statements[release], Behaviour::UnsetsLock), frame);
    lockCalls.push_back({statements[i], &frame});
    lockCalls.push_back({statements[release], &frame});
    i = release;
  }
}

/// `std::atomic_ref r(x); r += v;`, with no other use of `r`.
bool Body::scanAtomicRef(const Stmt &first, const Stmt &second,
                         const Frame &frame) {
  const auto *declaration = dyn_cast<DeclStmt>(&first);
  const auto *reference = declaration && declaration->isSingleDecl()
                              ? dyn_cast<VarDecl>(declaration->getSingleDecl())
                              : nullptr;
  if (!reference || !reference->hasInit() ||
      !reference->getType()->isRecordType() ||
      matchAtomicCall(second, unit.ast))
    return false;
  std::optional<Update> update = matchAtomicCall(second, unit.ast, reference);
  const VariableUses &uses =
      effects.variables.of(*frame.function).of(*reference);
  if (!update ||
      size_t(uses.otherUses) + uses.steps.size() + uses.values.size() != 2)
    return false;
  // The executor evaluates the element after the operand.
  update->repeated.push_back(update->element);
  if (const Expr *operand = update->terms[0].operand)
    update->repeated.push_back(operand);
  atomicRefs.push_back({&first, &frame});
  addUpdate(*update, Guard::Atomic, frame);
  return true;
}

void Body::scanLocked(const Stmt &opener, ArrayRef<const Stmt *> statements,
                      const Frame &frame) {
  const size_t first = accesses.size(), firstUpdate = updates.size();
  ++lockDepth;
  scanSequence(statements, frame);
  if (--lockDepth == 0)
    sections.push_back({{&opener, &frame},
                        llvm::to_vector(statements),
                        first,
                        accesses.size(),
                        firstUpdate,
                        updates.size()});
  for (const Access &access : llvm::drop_begin(accesses, first)) {
    if (access.writes && !isPrivate(access.places)) {
      hasIrregularUpdate |=
          access.object &&
          dependence.of(*access.object, *access.frame).isIrregular();
      noteObstacle(access.isWhole && updates.size() == firstUpdate
                       ? Reason::UnsupportedUpdate
                       : Reason::LockGuardsMore,
                   *access.site);
    }
  }
}

void Body::scanAtomic(const OMPAtomicDirective &atomic, const Frame &frame) {
  const Stmt *statement = atomic.getRawStmt();
  if (const auto *block = dyn_cast<CompoundStmt>(statement);
      block && block->size() == 1)
    statement = block->body_front();
  const bool isPlain = llvm::all_of(
      atomic.clauses(), llvm::IsaPred<OMPUpdateClause, OMPRelaxedClause,
                                      OMPHintClause, OMPCompareClause>);
  const std::optional<Update> update =
      isPlain ? matchUpdate(*statement, unit.ast) : std::nullopt;
  if (update) {
    pragmas.push_back({&atomic, &frame});
    return addUpdate(*update, Guard::Atomic, frame);
  }
  const bool reads = atomic.hasClausesOfKind<OMPReadClause>();
  const bool isUpdate = !reads && !atomic.hasClausesOfKind<OMPWriteClause>();
  hasIrregularUpdate |= isUpdate && atomic.getX() &&
                        dependence.of(*atomic.getX(), frame).isIrregular();
  if (isUpdate)
    noteObstacle(isPlain ? Reason::UnsupportedUpdate : Reason::ObservedUpdate,
                 *statement);
  ++atomicDepth;
  scan(atomic, frame);
  --atomicDepth;
}

bool Body::scanUpdate(const Stmt &stmt, const Frame &frame) {
  if (const std::optional<Update> update = matchAtomicCall(stmt, unit.ast)) {
    addUpdate(*update, Guard::Atomic, frame);
    return true;
  }
  if (!lockDepth && sharing.reducedArrays.empty() &&
      sharing.otherReductions.empty())
    return false;

  const std::optional<Update> update = matchUpdate(stmt, unit.ast);
  if (!update)
    return false;
  const Places places = locator.placesOf(*update->element, frame);
  const Places anchored = Locator(effects.variables, &sharing.changed)
                              .placesOf(*update->element, frame);
  const bool isReduced =
      anchored.size() == 1 && sharing.reducedArrays.count(anchored[0].variable);
  if (anchored.size() == 1 &&
      sharing.otherReductions.count(anchored[0].variable) &&
      DependenceFinder(effects.variables, sharing.changed, sharing.counters)
          .of(*update->element, frame)
          .isIrregular())
    nearMiss = refusalAt(unit, Reason::UnsupportedUpdate, stmt);
  if (!isReduced && (!lockDepth || isPrivate(places)))
    return false;
  addUpdate(*update, isReduced ? Guard::Reduction : Guard::Lock, frame);
  return true;
}

void Body::addUpdate(const Update &update, Guard guard, const Frame &frame) {
  hasIrregularUpdate |= dependence.of(*update.element, frame).isIrregular();
  ++updatesSeen;
  updates.push_back(
      {update, &frame, guard,
       update.isPointer ? locator.placesBehind(*update.element, frame)
                        : locator.placesOf(*update.element, frame),
       innermostLoop && holdsOnly(*innermostLoop, *update.statement)
           ? innermostLoop
           : nullptr});
  if (arithmeticOf(update, unit.ast) == Arithmetic::Unsupported ||
      !llvm::all_of(update.repeated, [&](const Expr *expr) {
        return isPure(*expr, frame, effects);
      }))
    noteObstacle(Reason::UnsupportedUpdate, *update.statement);

  const size_t firstGather = gathers.size();
  scan(*update.element, frame);
  gathers.resize(firstGather);
  for (const Update::Term &term : update.terms)
    if (term.operand)
      scan(*term.operand, frame);
  guardedGathers.insert(gathers.begin() + long(firstGather), gathers.end());
}

bool Body::canEnter(const Stmt &stmt, const Frame &frame) const {
  const auto *expr = dyn_cast<CallExpr>(&stmt);
  const std::optional<CallParts> call = expr ? asCall(stmt) : std::nullopt;
  const FunctionDecl *helper = nullptr;
  if (!call || !call->callee || call->isVirtual ||
      !call->callee->hasBody(helper) || !helper->getIdentifier() ||
      isLibrary(*helper) || helper->isVariadic() || helper->isConstexpr() ||
      mayBeReplaced(*helper) || !hasOnlyPlainAttributes(*helper) ||
      helper->hasCXXExplicitFunctionObjectParameter() ||
      helper->getTemplateSpecializationKind() == TSK_ExplicitSpecialization ||
      frames.size() > mostHelperCalls)
    return false;
  for (const Frame *outer = &frame; outer; outer = outer->caller)
    if (outer->function == helper)
      return false;
  // A copy stands right after the helper, in the same class or namespace.
  const FunctionDecl *pattern = helper->getTemplateInstantiationPattern();
  pattern = pattern ? pattern : helper;
  const auto *method = dyn_cast<CXXMethodDecl>(pattern);
  const auto *name = dyn_cast<DeclRefExpr>(expr->getCallee()->IgnoreImpCasts());
  const auto *member = dyn_cast<MemberExpr>(expr->getCallee());
  const auto end = unit.tokens.indexOf(pattern->getEndLoc()),
             use = unit.tokens.indexOf(stmt.getBeginLoc());
  return (name || member) && end && use && !pattern->isOutOfLine() &&
         pattern->hasWrittenPrototype() && !isFriend(*pattern) &&
         !isa<UsingShadowDecl>(name ? name->getFoundDecl()
                                    : member->getFoundDecl().getDecl()) &&
         (method ? !method->isVirtual() : *end < *use) &&
         (pattern->isFirstDecl() ||
          llvm::none_of(call->arguments, llvm::IsaPred<CXXDefaultArgExpr>)) &&
         editableRange(unit, *pattern->getBody()) &&
         isa<CompoundStmt>(pattern->getBody());
}

bool Body::enterHelper(const Stmt &stmt, const Frame &frame) {
  const std::optional<CallParts> call =
      isa<CallExpr>(stmt) ? asCall(stmt) : std::nullopt;
  if (!call || !call->callee ||
      !(entered.count(&stmt) || effects.of(*call->callee).synchronises))
    return false;
  if (!canEnter(stmt, frame)) {
    if (!nearMiss && llvm::any_of(call->arguments, [&](const Expr *argument) {
          return DependenceFinder(effects.variables, sharing.changed,
                                  sharing.counters)
              .of(*argument, frame)
              .isIrregular();
        }))
      nearMiss = refusalAt(unit, Reason::Synchronises, stmt);
    return false;
  }

  scanChildren(stmt, frame);
  const FunctionDecl &helper = *call->callee->getDefinition();
  const Frame &inner = frames.emplace_back(Frame{&helper, *call, &frame});
  helperCalls[&inner] = cast<CallExpr>(&stmt);
  callees.insert(&helper);
  const ForStmt *outerLoop = std::exchange(innermostLoop, nullptr);
  scanStatement(helper.getBody(), inner);
  innermostLoop = outerLoop;
  return true;
}

} // namespace ie

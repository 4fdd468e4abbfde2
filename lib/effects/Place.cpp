#include "effects/Place.h"
#include "effects/Library.h"
#include "frontend/Walk.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ie {
namespace {

using Root = Place::Root;
using Reach = Place::Reach;

/// Past these, the answer is "unknown".
constexpr unsigned deepest = 100, mostSteps = 2000;

Places only(Root root, const VarDecl *variable = nullptr,
            Reach reach = Reach::Inside) {
  Places places(1);
  places[0].root = root;
  places[0].variable = variable;
  places[0].reach = reach;
  return places;
}

Places joined(Places places, const Places &others) {
  llvm::append_range(places, others);
  return places;
}

const Expr *decayedArray(const Expr &pointer) {
  const auto *cast = dyn_cast<CastExpr>(pointer.IgnoreParens());
  return cast && cast->getCastKind() == CK_ArrayToPointerDecay
             ? cast->getSubExpr()
             : nullptr;
}

} // namespace

Places displaced(Places places) {
  for (Place &place : places)
    if (place.reach == Reach::Inside && place.root != Root::Temporary &&
        (!place.variable || place.variable->getType()->isReferenceType()))
      place.reach = Reach::Array;
  return places;
}

const Expr &bare(const Expr &expr) {
  const Expr *at = expr.IgnoreParens();
  if (const auto *full = dyn_cast<FullExpr>(at))
    return bare(*full->getSubExpr());
  if (const auto *bound = dyn_cast<CXXBindTemporaryExpr>(at))
    return bare(*bound->getSubExpr());
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(at))
    return bare(*argument->getExpr());
  if (const auto *opaque = dyn_cast<OpaqueValueExpr>(at);
      opaque && opaque->getSourceExpr())
    return bare(*opaque->getSourceExpr());
  return *at;
}

std::string fieldOf(const Expr &lvalue) {
  const Expr &expr = bare(lvalue);
  if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&expr)) {
    const Expr *array = decayedArray(*subscript->getBase());
    return array ? fieldOf(*array) : "";
  }
  const auto *member = dyn_cast<MemberExpr>(&expr);
  const auto *field =
      member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  if (!field || field->getParent()->isUnion() ||
      field->getType()->isReferenceType() ||
      field->getType()->getBaseElementTypeUnsafe()->isRecordType() ||
      !field->getParent()->hasNameForLinkage())
    return "";
  const TypedefNameDecl *alias =
      field->getParent()->getTypedefNameForAnonDecl();
  return (alias ? alias->getQualifiedNameAsString()
                : field->getParent()->getQualifiedNameAsString()) +
         "::" + field->getNameAsString();
}

const Expr *Frame::argumentFor(const VarDecl &variable) const {
  const auto *parameter = dyn_cast<ParmVarDecl>(&variable);
  if (!caller || !parameter || !isLocalTo(variable, *function) ||
      parameter->getFunctionScopeIndex() >= call.arguments.size())
    return nullptr;
  return call.arguments[parameter->getFunctionScopeIndex()];
}

Places Locator::placesOf(const Expr &lvalue, const Frame &frame) {
  steps = 0;
  return locate(lvalue, frame, false);
}

Places Locator::placesBehind(const Expr &value, const Frame &frame) {
  steps = 0;
  Places places = locate(value, frame, true);
  return places.empty() ? only(Root::Unknown) : places;
}

Places Locator::locate(const Expr &expr, const Frame &frame, bool isBehind) {
  if (depth == deepest || ++steps > mostSteps)
    return only(Root::Unknown);
  ++depth;
  Places places;
  const Expr &inner = bare(expr);
  const auto *binary = dyn_cast<BinaryOperator>(&inner);
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(&inner))
    places = joined(locate(*choice->getTrueExpr(), frame, isBehind),
                    locate(*choice->getFalseExpr(), frame, isBehind));
  else if (binary && binary->isCommaOp())
    places = locate(*binary->getRHS(), frame, isBehind);
  else
    places = isBehind ? behind(inner, frame) : ofLvalue(inner, frame);
  --depth;
  return places;
}

Places Locator::ofLvalue(const Expr &expr, const Frame &frame) {
  if (expr.isPRValue() || isa<MaterializeTemporaryExpr, StringLiteral,
                              PredefinedExpr, CompoundLiteralExpr>(expr))
    return only(Root::Temporary);
  if (const VarDecl *variable = variableNamedBy(&expr))
    return ofVariable(*variable, frame);
  if (const auto *name = dyn_cast<DeclRefExpr>(&expr)) {
    const auto *binding = dyn_cast<BindingDecl>(name->getDecl());
    return binding && binding->getBinding()
               ? locate(*binding->getBinding(), frame, false)
               : only(Root::Unknown);
  }
  if (const auto *member = dyn_cast<MemberExpr>(&expr)) {
    if (const auto *variable = dyn_cast<VarDecl>(member->getMemberDecl()))
      return ofVariable(*variable, frame);
    const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
    Places places = locate(*member->getBase(), frame, member->isArrow());
    for (Place &place : places) {
      place.fields.push_back(field);
      if (!field || field->getType()->isReferenceType())
        place.reach = Reach::Beyond;
    }
    return places;
  }
  if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&expr)) {
    const Expr *array = decayedArray(*subscript->getBase());
    return array ? locate(*array, frame, false)
                 : displaced(locate(*subscript->getBase(), frame, true));
  }
  if (const auto *unary = dyn_cast<UnaryOperator>(&expr))
    return locate(*unary->getSubExpr(), frame, unary->getOpcode() == UO_Deref);
  if (const auto *cast = dyn_cast<CastExpr>(&expr))
    return locate(*cast->getSubExpr(), frame, false);
  if (const auto *binary = dyn_cast<BinaryOperator>(&expr);
      binary && binary->isAssignmentOp())
    return locate(*binary->getLHS(), frame, false);
  const std::optional<CallParts> call = asCall(expr);
  return call ? ofResult(*call, frame, false) : only(Root::Unknown);
}

Places Locator::behind(const Expr &expr, const Frame &frame) {
  if (isa<CXXThisExpr>(expr)) {
    if (!frame.caller)
      return only(Root::This);
    const auto *method = dyn_cast<CXXMethodDecl>(frame.function);
    const Expr *object = frame.call.object;
    return object && !method->getParent()->isLambda()
               ? locate(*object, *frame.caller,
                        object->getType()->isPointerType())
               : only(Root::Unknown);
  }
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&expr))
    return locate(*temporary->getSubExpr(), frame, true);
  if (const auto *list = dyn_cast<CXXStdInitializerListExpr>(&expr))
    return locate(*list->getSubExpr(), frame, true);
  if (const auto *cast = dyn_cast<CastExpr>(&expr)) {
    if (cast->getCastKind() == CK_NullToPointer)
      return {};
    if (cast->getCastKind() == CK_IntegralToPointer)
      return only(Root::Unknown);
    return locate(*cast->getSubExpr(), frame, !decayedArray(expr));
  }
  if (const auto *unary = dyn_cast<UnaryOperator>(&expr);
      unary && unary->getOpcode() != UO_Deref)
    return unary->getOpcode() == UO_AddrOf
               ? locate(*unary->getSubExpr(), frame, false)
               : displaced(locate(*unary->getSubExpr(), frame, true));
  if (const auto *binary = dyn_cast<BinaryOperator>(&expr))
    return displaced(locate(binary->getLHS()->getType()->isPointerType()
                                ? *binary->getLHS()
                                : *binary->getRHS(),
                            frame, true));
  if (expr.isGLValue())
    return behindObject(expr, frame);
  if (holdingOf(expr.getType()) != Holding::Views || isa<CXXNewExpr>(expr))
    return only(Root::Temporary);
  const std::optional<CallParts> call = asCall(expr);
  return call ? ofResult(*call, frame, true) : only(Root::Unknown);
}

Places Locator::behindObject(const Expr &lvalue, const Frame &frame) {
  const Holding holding = holdingOf(lvalue.getType());
  const VarDecl *variable = variableNamedBy(&lvalue);
  if (holding == Holding::Views && variable &&
      !variable->getType()->isReferenceType())
    return behindVariable(*variable, frame);
  Places places = locate(lvalue, frame, false);
  if (holding == Holding::Itself)
    return places;
  const auto *subscript = dyn_cast<ArraySubscriptExpr>(&lvalue);
  const auto *row =
      subscript
          ? dyn_cast<IntegerLiteral>(subscript->getIdx()->IgnoreImpCasts())
          : nullptr;
  for (Place &place : places) {
    if (holding == Holding::Views && place.root == Root::Temporary)
      place.root = Root::Unknown;
    place.mayChangeArray |= isSegmented(lvalue.getType()) ||
                            (!row && !isa<MemberExpr, DeclRefExpr>(lvalue));
    place.reach = holding == Holding::Owns && place.isWithinRoot()
                      ? Reach::Owned
                      : Reach::Beyond;
    place.pointers.clear();
    if (row)
      place.tableRows += std::to_string(row->getValue().getZExtValue()) + ",";
  }
  return places;
}

bool Locator::stopsAt(const VarDecl &variable, const Frame &frame) const {
  return !isLocalTo(variable, *frame.function) ||
         (changed && !frame.caller && !changed->of(variable).changes());
}

Places Locator::ofVariable(const VarDecl &variable, const Frame &frame) {
  if (frame.caller && variable.hasLocalStorage() &&
      !isLocalTo(variable, *frame.function))
    return only(Root::Unknown); // A lambda's capture, by copy or by reference.
  if (!variable.getType()->isReferenceType())
    return frame.caller && variable.hasLocalStorage()
               ? only(Root::Temporary)
               : only(Root::Variable, &variable);
  if (const Expr *argument = frame.argumentFor(variable))
    return locate(*argument, *frame.caller, false);
  if (isa<ParmVarDecl>(variable) || !variable.hasInit() ||
      stopsAt(variable, frame))
    return only(Root::Variable, &variable);
  return locate(*variable.getInit(), frame, false);
}

Places Locator::behindVariable(const VarDecl &variable, const Frame &frame) {
  const bool isPointer = variable.getType()->isPointerType();
  const bool isFixed =
      variable.getType().isConstQualified() || variable.isImplicit();
  Places opaque = only(Root::Variable, &variable, Reach::Beyond);
  opaque[0].pointers = {&variable};
  if (stopsAt(variable, frame))
    return opaque;
  if (llvm::is_contained(following, &variable))
    return {};

  const VariableUses &uses = variables.of(*frame.function).of(variable);
  if (isPointer && uses.escapes() && !isFixed)
    return frame.caller ? only(Root::Unknown) : opaque;
  Places places;
  if (const Expr *argument = frame.argumentFor(variable)) {
    places = locate(*argument, *frame.caller, true);
  } else if (isa<ParmVarDecl>(variable)) {
    places = only(Root::Variable, &variable,
                  isPointer ? Reach::Array : Reach::Beyond);
  }
  following.push_back(&variable);
  for (const Expr *value :
       (changed && !frame.caller ? changed->of(variable) : uses).values)
    llvm::append_range(places, locate(*value, frame, true));
  following.pop_back();
  if (places.empty() && !frame.caller)
    places = opaque;
  for (Place &place : places) {
    place.pointers.push_back(&variable);
    // Any member function may point a view elsewhere.
    if (!isPointer && !isFixed) {
      place.reach = Reach::Beyond;
      place.root = place.root == Root::Temporary ? Root::Unknown : place.root;
    }
  }
  // Steps and self-assignments, such as `p = p + 1` or `p = p->next`.
  if (uses.values.size() >
      (isa<ParmVarDecl>(variable) || !variable.hasInit() ? 0U : 1U))
    for (const Expr *value : uses.values)
      forEachDescendant(*value, [&](const Stmt &stmt) {
        if (variableNamedBy(dyn_cast<Expr>(&stmt)) == &variable)
          places = joined(places, only(Root::Unknown));
      });
  return uses.steps.empty() ? places : displaced(places);
}

Places Locator::ofResult(const CallParts &call, const Frame &frame,
                         bool isBehind) {
  if (!call.callee || call.isVirtual)
    return only(Root::Unknown);
  const Expr *holder = call.object              ? call.object
                       : call.arguments.empty() ? nullptr
                                                : call.arguments.front();
  if (isLibrary(*call.callee)) {
    const StringRef name =
        call.callee->getIdentifier() ? call.callee->getName() : "";
    if (!isBehind && (name == "min" || name == "max") &&
        call.arguments.size() == 2)
      return joined(locate(*call.arguments[0], frame, false),
                    locate(*call.arguments[1], frame, false));
    if (!holder || !isAccessor(*call.callee))
      return only(Root::Unknown);
    const OverloadedOperatorKind op = call.callee->getOverloadedOperator();
    if (name == "move" || name == "forward" || name == "as_const" ||
        name == "addressof" ||
        (!isBehind && op != OO_None && op != OO_Subscript && op != OO_Star &&
         op != OO_Call))
      return locate(*holder, frame, false);
    // A container's methods are often those of a base, as in Eigen.
    holder = holder->IgnoreParenBaseCasts();
    Places places = locate(*holder, frame, true);
    const QualType type = holder->getType();
    const Holding holding =
        holdingOf(type->isPointerType() ? type->getPointeeType() : type);
    for (Place &place : places) {
      if (type->isPointerType() && holding != Holding::Itself)
        place.reach = holding == Holding::Owns && place.isWithinRoot()
                          ? Reach::Owned
                          : Reach::Beyond;
      place.isContainerScalar = holding == Holding::Owns && !isBehind &&
                                call.callee->getReturnType()
                                    .getNonReferenceType()
                                    ->isArithmeticType();
    }
    return holding == Holding::Views ? displaced(places) : places;
  }

  const FunctionDecl *definition = nullptr;
  if (!call.callee->hasBody(definition) || isa<CXXConstructorDecl>(definition))
    return holder && changed ? behindObject(*holder, frame)
                             : only(Root::Unknown);
  const Frame inner = {definition, call, &frame};
  Places places;
  forEachDescendant(*definition->getBody(), [&](const Stmt &stmt) {
    if (const auto *exit = dyn_cast<ReturnStmt>(&stmt);
        exit && exit->getRetValue())
      llvm::append_range(places, locate(*exit->getRetValue(), inner, isBehind));
  });
  return places.empty() ? only(Root::Unknown) : places;
}

} // namespace ie

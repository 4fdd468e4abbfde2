#include "analysis/Dependence.h"
#include "analysis/Captures.h"
#include "analysis/Library.h"
#include "frontend/Walk.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace ie {
namespace {

bool isAffine(const Expr &expr) {
  if (const auto *binary = dyn_cast<BinaryOperator>(&expr))
    return binary->isAdditiveOp() || binary->isAssignmentOp() ||
           binary->isCommaOp() || binary->getOpcode() == BO_Mul ||
           binary->getOpcode() == BO_Shl;
  const auto *cast = dyn_cast<CastExpr>(&expr);
  return !isa<AbstractConditionalOperator>(expr) &&
         !(cast && cast->getCastKind() == CK_FloatingToIntegral);
}

/// The caller's local object, such as an iterator, that `this->member` lies in.
std::pair<const VarDecl *, const Frame *> localBehind(const Expr &lvalue,
                                                      const Frame &frame) {
  const Step step = stepOf(lvalue);
  if (!step.field || !isa<CXXThisExpr>(spelled(*step.base)) ||
      step.field->getType()->isReferenceType() || !frame.call.object ||
      isLambdaCallOperator(frame.function))
    return {};
  const VarDecl *owner = variableNamedBy(&spelled(*frame.call.object));
  if (!owner || !owner->getType()->isRecordType())
    return {};
  return {owner, frame.caller};
}

/// What `stmt` assigns, steps, or calls a method of for no result.
const Expr *changedBy(const Stmt &stmt) {
  if (const auto *unary = dyn_cast<UnaryOperator>(&stmt))
    return unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
  if (const auto *binary = dyn_cast<BinaryOperator>(&stmt))
    return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
  const std::optional<CallParts> call = asCall(stmt);
  if (!call || !call->callee)
    return nullptr;
  const OverloadedOperatorKind op = call->callee->getOverloadedOperator();
  return op == OO_PlusPlus || op == OO_MinusMinus ||
                 CXXOperatorCallExpr::isAssignmentOp(op) ||
                 call->callee->getReturnType()->isVoidType()
             ? call->object
             : nullptr;
}

/// True for a member that stays while its class's methods advance others, as
/// the array does in an iterator over its indices.
bool staysWhileOthersStep(const FieldDecl &field) {
  llvm::SmallPtrSet<const FieldDecl *, 4> stepped;
  for (const CXXMethodDecl *method :
       cast<CXXRecordDecl>(field.getParent())->methods())
    if (method->getBody() && !isa<CXXConstructorDecl>(method) &&
        method->getOverloadedOperator() != OO_Equal)
      forEachDescendant(*method->getBody(), [&](const Stmt &stmt) {
        if (const Expr *changed = changedBy(stmt))
          stepped.insert(stepOf(spelled(*changed)).field);
      });
  stepped.erase(nullptr);
  return !stepped.empty() && !stepped.contains(&field);
}

/// The object that `lvalue` is, or is a member of.
const Expr *objectAround(const Expr &lvalue) {
  const Expr *object = bare(lvalue).IgnoreParenImpCasts();
  if (const auto *member = dyn_cast<MemberExpr>(object);
      member && !member->isArrow())
    return objectAround(*member->getBase());
  return object;
}

/// The variable in whose own bytes `element` lies: an array, or one of the
/// library's such as a `std::array`, a tuple or an optional.
const VarDecl *arrayAround(const Expr &element) {
  const auto *subscript = dyn_cast<ArraySubscriptExpr>(&element);
  const std::optional<CallParts> call = asCall(element);
  const Expr *holder = subscript ? subscript->getBase() : nullptr;
  if (call && call->callee && isLibrary(*call->callee))
    holder = call->object || call->arguments.empty() ? call->object
                                                     : call->arguments[0];
  const VarDecl *variable =
      holder ? variableNamedBy(holder->IgnoreImpCasts()) : nullptr;
  return variable && (variable->getType()->isArrayType() ||
                      (variable->getType()->isRecordType() &&
                       holdingOf(variable->getType()) == Holding::Itself))
             ? variable
             : nullptr;
}

/// The variable or temporary that a reference is bound to, or a part of. Null
/// if it denotes anything else.
std::pair<const Expr *, const Frame *> valueBehind(const VarDecl &reference,
                                                   const Frame &frame) {
  const Expr *bound = frame.argumentFor(reference);
  const Frame *binder = bound ? frame.caller : &frame;
  if (!isa<ParmVarDecl>(reference) && isLocalTo(reference, *frame.function))
    bound = reference.getInit();
  if (!bound)
    return {};
  const VarDecl *variable = variableBehind(*objectAround(*bound));
  if (variable && variable->getType()->isReferenceType())
    return variable == &reference && binder == &frame
               ? std::pair<const Expr *, const Frame *>()
               : valueBehind(*variable, *binder);
  if (variable || isa<MaterializeTemporaryExpr>(bare(*bound)))
    return {bound, binder};
  return {};
}

} // namespace

Dependence &Dependence::operator|=(const Dependence &other) {
  onCounter |= other.onCounter;
  onInnerLoop |= other.onInnerLoop;
  isComputed |= other.isComputed;
  isLoaded |= other.isLoaded;
  changesArray |= other.changesArray;
  return *this;
}

Dependence DependenceFinder::of(const Expr &expr, const Frame &frame) {
  Dependence result = ofNode(bare(expr), frame);
  result.isComputed |= result.varies() && !isAffine(bare(expr));
  return result;
}

Dependence DependenceFinder::ofNode(const Expr &expr, const Frame &frame) {
  if (const VarDecl *variable = variableBehind(expr))
    return variable->getType()->isReferenceType() ? ofVariable(*variable, frame)
                                                  : Dependence();
  if (isa<CXXThisExpr>(expr) && frame.caller && frame.call.object)
    return of(*frame.call.object, *frame.caller);
  if (const auto *cast = dyn_cast<CastExpr>(&expr);
      cast && cast->getCastKind() == CK_LValueToRValue)
    return ofContents(*cast->getSubExpr(), frame);
  if (const auto *unary = dyn_cast<UnaryOperator>(&expr);
      unary && unary->isIncrementDecrementOp() && expr.isPRValue())
    return ofContents(*unary->getSubExpr(), frame);
  if (const std::optional<CallParts> call = asCall(expr))
    return ofCall(*call, expr, frame);

  Dependence result;
  if (!isa<UnaryExprOrTypeTraitExpr>(expr))
    forEachChild(expr, [&](const Stmt &child) {
      if (const auto *operand = dyn_cast<Expr>(&child))
        result |= of(*operand, frame);
    });
  result.changesArray |= isa<AbstractConditionalOperator>(expr) &&
                         result.varies() &&
                         (expr.isGLValue() || expr.getType()->isPointerType());
  return result;
}

Dependence DependenceFinder::ofContents(const Expr &lvalue,
                                        const Frame &frame) {
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&bare(lvalue)))
    return of(*temporary->getSubExpr(), frame);
  // A member of a local object varies as the whole does.
  const Expr *object = objectAround(lvalue);
  if (const VarDecl *variable = variableBehind(*object)) {
    if (!variable->getType()->isReferenceType())
      return ofVariable(*variable, frame);
    if (const auto [value, caller] = valueBehind(*variable, frame); value)
      return ofContents(*value, *caller);
  }

  if (const auto [owner, holder] = localBehind(*object, frame); owner) {
    Dependence whole = ofVariable(*owner, *holder);
    whole.onInnerLoop =
        whole.onInnerLoop && !staysWhileOthersStep(*stepOf(*object).field);
    return whole;
  }

  const Dependence address = of(lvalue, frame);
  const VarDecl *array = arrayAround(*object);
  const bool isScratch =
      array &&
      (frame.caller ? array->hasLocalStorage() : changed.of(*array).isDeclared);
  Dependence result;
  if (address.varies() || isScratch) {
    loads.insert({&lvalue, &frame});
    result.isLoaded = true;
    result.changesArray = holdingOf(lvalue.getType()) != Holding::Itself;
  }
  return result;
}

Dependence DependenceFinder::ofVariable(const VarDecl &variable,
                                        const Frame &frame) {
  const auto [entry, isNew] = known.try_emplace({&variable, &frame});
  if (!isNew)
    return entry->second;
  Dependence result;
  if (llvm::is_contained(counters, &variable)) {
    result.onCounter = true;
    return entry->second = result;
  }
  if (isCaptured(variable, frame)) {
    const Capture capture = captureOf(&variable, frame).value_or(Capture{});
    if (capture.value)
      result =
          capture.value->isGLValue() && !variable.getType()->isReferenceType()
              ? ofContents(*capture.value, *capture.maker)
              : of(*capture.value, *capture.maker);
    return entry->second = result;
  }
  const VariableUses &uses =
      (frame.caller ? variables.of(*frame.function) : changed).of(variable);
  if (const Expr *argument = frame.argumentFor(variable))
    result = of(*argument, *frame.caller);
  for (const Expr *value : uses.values)
    result |= of(*value, frame);
  result.onInnerLoop |= !uses.steps.empty();
  result.changesArray |= uses.values.size() > 1 &&
                         holdingOf(variable.getType()) != Holding::Itself;
  // Something that we do not follow fills it, as in `locate(p, &cell)`.
  const bool isFilled = uses.values.empty()
                            ? uses.escapes() || variable.isExceptionVariable()
                            : uses.isLent() && !result.varies() &&
                                  variable.getType()->isIntegerType() &&
                                  !variable.getType().isConstQualified();
  result.isLoaded |= uses.isDeclared && isFilled;
  return entry->second = result;
}

Dependence DependenceFinder::ofCall(const CallParts &call, const Expr &expr,
                                    const Frame &frame) {
  const bool isAddress =
      expr.isGLValue() || holdingOf(expr.getType()) != Holding::Itself;
  Dependence result;
  bool seesMemory = call.object;
  for (const Expr *argument : call.arguments) {
    result |= argument->isGLValue() ? ofContents(*argument, frame)
                                    : of(*argument, frame);
    seesMemory |= holdingOf(argument->getType()) != Holding::Itself;
  }
  if (call.object) {
    const bool isInside =
        !call.object->isGLValue() ||
        holdingOf(call.object->IgnoreImpCasts()->getType()) == Holding::Itself;
    result |= isInside && isAddress ? of(*call.object, frame)
                                    : ofContents(*call.object, frame);
  }
  const bool copies = isa<CXXConstructExpr>(expr);
  if (!isAddress && !copies && result.varies()) {
    const bool isLoad =
        seesMemory || !call.callee ||
        !(isLibrary(*call.callee) || call.callee->getBuiltinID());
    if (isLoad)
      loads.insert({&expr, &frame});
    result = {false, false, true, isLoad || result.isLoaded, false};
  }
  if (expr.isGLValue() && result.varies() && !result.isGather())
    if (const Dependence inside = ofReturned(call, frame); inside.isLoaded)
      return inside;
  return result;
}

/// An accessor of the user's may itself load the index.
Dependence DependenceFinder::ofReturned(const CallParts &call,
                                        const Frame &frame) const {
  constexpr unsigned deepestAccessor = 3;
  const FunctionDecl *accessor = usersDefinitionOf(call.callee);
  if (!accessor || call.isVirtual || depth == deepestAccessor)
    return {};
  // Its frame is gone when this returns, so nothing may be kept of it.
  DependenceFinder inner(variables, changed, counters);
  inner.depth = depth + 1;
  const Frame callee = {accessor, call, &frame};
  Dependence result;
  forEachDescendant(*accessor->getBody(), [&](const Stmt &stmt) {
    if (const auto *exit = dyn_cast<ReturnStmt>(&stmt);
        exit && exit->getRetValue())
      result |= inner.of(*exit->getRetValue(), callee);
  });
  return result;
}

} // namespace ie

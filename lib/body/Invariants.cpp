// Drafter: what does not change while the loop runs.

#include "analysis/Library.h"
#include "analysis/Types.h"
#include "body/Drafter.h"
#include "body/Slots.h"
#include "frontend/Walk.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ie {
namespace {

/// True if the loop writes only numbers, and variables that nothing from before
/// it leads to, so that no pointer or vector changes.
bool writesOnlyNumbers(const Body &body, const Sharing &sharing,
                       const Variables &variables) {
  const auto isUnreachable = [&](const Place &place) {
    return body.isPrivate({place}) &&
           (!place.variable || sharing.changed.of(*place.variable).isDeclared ||
            sharing.isCopiedHere(*place.variable) ||
            (place.variable->hasLocalStorage() &&
             !variables.of(*place.variable).escapes()));
  };
  return !body.callsUnknown &&
         llvm::all_of(body.accesses, [&](const Access &access) {
           return !access.writes ||
                  llvm::all_of(access.places, isUnreachable) ||
                  access.type == outputClass ||
                  (access.isWhole && !access.type.empty() &&
                   access.object->getType()->isArithmeticType());
         });
}

/// The `v` of `v[i]`, for a `std::vector`.
const Expr *subscriptedVector(const Stmt &stmt) {
  const auto *call = dyn_cast<CXXOperatorCallExpr>(&stmt);
  const Expr *object = call && call->getOperator() == OO_Subscript
                           ? &spelled(*call->getArg(0))
                           : nullptr;
  return object && isContiguous(object->getType()) &&
                 isLibraryClass(object->getType(), "std::vector") &&
                 spelled(*call->getArg(1)).getType()->isIntegerType()
             ? object
             : nullptr;
}

} // namespace

std::optional<Extent> Drafter::findExtent(const Access &access) const {
  const std::optional<Slot> slot = SlotFinder(body).of(access);
  const auto tokens = slot ? body.nameBeforeLoop(*slot->array) : std::nullopt;
  if (!tokens)
    return std::nullopt;
  const VarDecl *const variable = variableNamedBy(slot->array);
  const QualType type = slot->array->getType();
  if (isContiguous(type) && isLibraryClass(type, "std::vector"))
    return Extent{*tokens, Extent::Form::Vector};
  if (variable && variable->getType()->isConstantArrayType() &&
      !sharing.isPrivate(*variable))
    return Extent{*tokens, Extent::Form::Array};
  if (type->isPointerType() && slot->isOwn() && slot->index.lowest >= 0 &&
      slot->index.highest < slot->index.step)
    return Extent{*tokens, Extent::Form::Counted, slot->index.step};
  return std::nullopt;
}

Invariants Drafter::findInvariants(const Needs &needs) const {
  const LoopInstance &loop = body.loop;
  Invariants invariants;
  // The executor may learn of other threads' writes, by guards that it keeps.
  if (body.synchronises ||
      (!needs.defers && (body.takesLocks || body.updatesSeen)))
    return invariants;
  const bool keepsPointers =
      effects.unit.hasStrictAliasing &&
      writesOnlyNumbers(body, sharing, effects.variables.of(*loop.function));
  const auto add = [&](const Expr &expr, Anchor::Form form) {
    const auto tokens = body.nameBeforeLoop(expr);
    if (keepsPointers && tokens && !expr.getType().isVolatileQualified() &&
        !isPunned(expr) &&
        llvm::none_of(
            Locator(effects.variables).placesOf(expr, body.frames.front()),
            [&](const Place &place) {
              return place.variable && sharing.isPrivate(*place.variable);
            }))
      invariants.arrays.emplace(tokens->first, Anchor{*tokens, form});
  };
  forEachDescendant(loop.body(), [&](const Stmt &stmt) {
    if (const Expr *vector = subscriptedVector(stmt))
      add(*vector, Anchor::Form::Container);
    const auto *load = dyn_cast<ImplicitCastExpr>(&stmt);
    if (!load || load->getCastKind() != CK_LValueToRValue)
      return;
    const Expr &lvalue = bare(*load->getSubExpr());
    const VarDecl *variable = variableNamedBy(&lvalue);
    if (isa<MemberExpr>(lvalue) && lvalue.getType()->isObjectPointerType())
      add(lvalue, Anchor::Form::Pointer);
    else if (variable && isLocalTo(*variable, *loop.function) &&
             variable->getType()->isScalarType() &&
             !variable->getType().isVolatileQualified() &&
             !variable->isImplicit() && !variable->isParameterPack() &&
             !variable->isUsableInConstantExpressions(effects.unit.ast) &&
             sharing.isSetBefore(*variable) && !sharing.isPrivate(*variable) &&
             !sharing.reducedArrays.count(variable) &&
             !effects.variables.of(*loop.function).of(*variable).escapes())
      invariants.variables.insert(variable->getNameAsString());
  });
  return invariants;
}

} // namespace ie

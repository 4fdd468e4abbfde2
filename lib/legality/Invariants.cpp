#include "legality/Invariants.h"
#include "analysis/Library.h"
#include "analysis/Types.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "legality/Anchors.h"
#include "legality/Text.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace ie {
namespace {

/// True if the executor may learn of another thread's writes as it runs. One
/// that scatters has dropped its locks.
bool communicates(const Body &body) {
  return body.synchronises ||
         (!body.hasIrregularUpdate &&
          (!body.sections.empty() || !body.updates.empty()));
}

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
  return !body.callsUnknown && !communicates(body) &&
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

std::optional<Extent> findExtent(const Expr &lvalue, const Sharing &sharing,
                                 const Unit &unit) {
  const Expr &whole = wholeObjectOf(lvalue);
  const auto extent = [&](const Expr &expr, Extent::Form form) {
    const auto tokens = nameBeforeLoop(expr, sharing, unit);
    return tokens ? std::optional(Extent{*tokens, form}) : std::nullopt;
  };
  if (const Expr *vector = subscriptedVector(whole))
    return extent(*vector, Extent::Form::Vector);
  const Step step = stepOf(whole);
  if (step.variable && step.variable->getType()->isConstantArrayType() &&
      !sharing.isPrivate(*step.variable))
    return extent(whole, Extent::Form::Array);
  if (step.kind == Step::Kind::Subscript &&
      llvm::is_contained(sharing.counters,
                         variableNamedBy(&spelled(*step.other))))
    return extent(spelled(*step.base), Extent::Form::Counted);
  return std::nullopt;
}

Invariants findInvariants(const LoopInstance &loop, const Sharing &sharing,
                          const Body &body, EffectAnalysis &effects) {
  Invariants invariants;
  const bool keepsPointers =
      effects.unit.hasStrictAliasing &&
      writesOnlyNumbers(body, sharing, effects.variables.of(*loop.function));
  const auto add = [&](const Expr &expr, Anchor::Form form) {
    const auto tokens = nameBeforeLoop(expr, sharing, effects.unit);
    if (keepsPointers && tokens && !expr.getType().isVolatileQualified() &&
        !isPunned(expr) &&
        llvm::none_of(
            Locator(effects.variables).placesOf(expr, body.frames.front()),
            [&](const Place &place) {
              return place.variable && sharing.isPrivate(*place.variable);
            }))
      invariants.arrays.emplace(tokens->first, Anchor{*tokens, form});
  };
  forEachDescendant(*loop.directive->getBody(), [&](const Stmt &stmt) {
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
             !effects.variables.of(*loop.function).of(*variable).escapes() &&
             !communicates(body))
      invariants.variables.insert(variable->getNameAsString());
  });
  return invariants;
}

} // namespace ie

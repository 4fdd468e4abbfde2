// RecipeWriter: inner loops that update adjacent elements, and check once.

#include "effects/Library.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "legality/RecipeWriter.h"
#include "legality/Text.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ie {
namespace {

/// The `base` and `index` of `base[index]`, where elements are adjacent.
std::pair<const Expr *, const Expr *> asSubscript(const Expr &element) {
  if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&element))
    return {subscript->getBase(), subscript->getIdx()};
  const std::optional<CallParts> call = asCall(element);
  if (call && call->callee &&
      call->callee->getOverloadedOperator() == OO_Subscript &&
      call->callee->getParent()->getParent()->isStdNamespace() &&
      holdingOf(call->object->getType()) != Holding::Views &&
      !isSegmented(call->object->getType()) && isAccessor(*call->callee))
    return {call->object, call->arguments[0]};
  return {};
}

} // namespace

std::optional<UpdateEdit::Row>
RecipeWriter::rowOf(const Body::GuardedUpdate &guarded) const {
  const Update &update = guarded.update;
  const ForStmt *loop = guarded.soleLoop;
  const auto counting = loop ? asCountingLoop(*loop) : std::nullopt;
  const auto [base, index] = asSubscript(spelled(*update.element));
  if (!counting || counting->includesBound || !base || update.isPointer ||
      update.terms.size() > 1 || isComplex(update.type()) ||
      unit.ast.getTypeSize(counting->counter->getType()) < 32 ||
      cast<BinaryOperator>(bare(*loop->getCond())).getOpcode() != BO_LT ||
      counting->name->getType()->isSignedIntegerType() !=
          counting->counter->getType()->isSignedIntegerType() ||
      !counting->bound->getType()->isIntegerType())
    return std::nullopt;

  // The index is the counter, or that plus an offset in a type that cannot
  // wrap.
  const Expr *offset = nullptr, *step = &spelled(*index);
  if (const auto *sum = dyn_cast<BinaryOperator>(step);
      sum && sum->getOpcode() == BO_Add &&
      (sum->getType()->isSignedIntegerType() ||
       unit.ast.getTypeSize(sum->getType()) == 64)) {
    offset = sum->getLHS();
    step = &spelled(*sum->getRHS());
    if (variableNamedBy(step) != counting->counter) {
      offset = sum->getRHS();
      step = &spelled(*sum->getLHS());
    }
  }
  const Variables inner(*loop);
  const Frame &frame = *guarded.frame;
  const auto isFixed = [&](const Expr *expr) {
    return !expr || (isPure(*expr, frame, effects) &&
                     !uses(*expr, [&](const VarDecl &variable) {
                       return inner.of(variable).changes();
                     }));
  };
  bool onlyUpdates = isPure(*counting->first, frame, effects) &&
                     !uses(*counting->first, [&](const VarDecl &variable) {
                       return &variable == counting->counter;
                     });
  for (const Update::Term &term : update.terms)
    onlyUpdates &= !term.operand || isPure(*term.operand, frame, effects);
  forEachDescendant(*loop->getBody(), [&](const Stmt &stmt) {
    if (const auto *declaration = dyn_cast<DeclStmt>(&stmt))
      for (const Decl *decl : declaration->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl);
            variable && variable->hasInit())
          onlyUpdates &= isPure(*variable->getInit(), frame, effects);
  });
  const auto whole = tokensOf(unit, *loop);
  const auto condition = tokensIn(frame, loop->getCond()->getSourceRange());
  const auto counter = tokensIn(frame, counting->name->getSourceRange());
  const auto bound = tokensIn(frame, counting->bound->getSourceRange());
  if (variableNamedBy(step) != counting->counter || !onlyUpdates ||
      !isFixed(base) || !isFixed(offset) || !isFixed(counting->bound) ||
      !whole || !condition || !counter || !bound ||
      // A pragma before the loop must stay next to it.
      spansDirective(unit, {whole->first - 1, condition->last}) ||
      mentions(unit, {whole->first - 1, whole->first}, {"_Pragma"}) ||
      !spelledRange(unit, *whole))
    return std::nullopt;
  return UpdateEdit::Row{*whole,
                         {whole->first + 2, condition->first - 1},
                         *condition,
                         *counter,
                         *bound};
}

} // namespace ie

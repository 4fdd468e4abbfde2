// TargetDrafter: updates of nearby elements, which can share one check.

#include "accesses/scatter/Scatter.h"
#include "frontend/Walk.h"

using namespace clang;

namespace ie {
namespace {

/// An element as `base[variable + constant]`. `variable` may be null.
struct Subscript {
  const Expr *base, *variable;
  int64_t constant;
};

std::optional<Subscript> splitSubscript(const Expr &element,
                                        const ASTContext &ast) {
  const auto constantOf = [&](const Expr &expr) -> std::optional<int64_t> {
    Expr::EvalResult result;
    if (!expr.EvaluateAsInt(result, ast) ||
        !result.Val.getInt().isSignedIntN(24))
      return std::nullopt;
    return result.Val.getInt().getSExtValue();
  };
  // A member counts as an element of its record.
  if (const Step member = stepOf(spelled(element));
      member.field && !member.field->isBitField() &&
      member.field->getType()->isRealType()) {
    const uint64_t offset = ast.getFieldOffset(member.field),
                   size = ast.getTypeSize(element.getType());
    return offset % size
               ? std::nullopt
               : std::optional(Subscript{&spelled(*member.base), nullptr,
                                         int64_t(offset / size)});
  }
  const auto [base, index] = asSubscript(spelled(element));
  if (!base)
    return std::nullopt;
  if (const auto constant = constantOf(*index))
    return Subscript{base, nullptr, *constant};
  if (const auto *sum = dyn_cast<BinaryOperator>(&spelled(*index));
      sum && sum->isAdditiveOp())
    if (const auto constant = constantOf(*sum->getRHS()))
      return Subscript{base, &spelled(*sum->getLHS()),
                       sum->getOpcode() == BO_Add ? *constant : -*constant};
  return Subscript{base, &spelled(*index), 0};
}

bool differByConstant(const Subscript &a, const Subscript &b,
                      const ASTContext &ast) {
  return isSameExpression(*a.base, *b.base, ast) &&
         (a.variable && b.variable
              ? isSameExpression(*a.variable, *b.variable, ast)
              : a.variable == b.variable);
}

} // namespace

/// The executor checks each distance, so a variable may change in between.
void TargetDrafter::findNeighbours() {
  struct Leader {
    Subscript subscript;
    UpdateEdit *edit;
  };
  std::map<std::pair<const Frame *, unsigned>, Leader> leaders;
  for (const GuardedUpdate &guarded : reader.updates) {
    const size_t key =
        *unit.tokens.indexOf(guarded.update.statement->getBeginLoc());
    UpdateEdit &edit = editsOf(*guarded.frame).updates.at(key);
    const auto subscript = splitSubscript(*guarded.update.element, unit.ast);
    if (!subscript || edit.row || edit.isPointer || edit.isComplex)
      continue;
    const auto [leader, isNew] = leaders.try_emplace(
        {guarded.frame, edit.target}, Leader{*subscript, &edit});
    if (isNew ||
        !differByConstant(*subscript, leader->second.subscript, unit.ast)) {
      leader->second = {*subscript, &edit};
      continue;
    }
    const int64_t distance =
        subscript->constant - leader->second.subscript.constant;
    edit.fromLeader = distance;
    std::optional<UpdateEdit::Reach> &followers =
        leader->second.edit->followers;
    const UpdateEdit::Reach known = followers.value_or(UpdateEdit::Reach());
    followers = {std::min(known.lowest, distance),
                 std::max(known.highest, distance)};
  }
}

std::optional<UpdateEdit::Row>
TargetDrafter::rowOf(const GuardedUpdate &guarded) const {
  const Update &update = guarded.update;
  const ForStmt *loop = guarded.soleLoop;
  const auto counting = loop ? asCountingLoop(*loop) : std::nullopt;
  if (!counting || counting->includesBound || update.isPointer ||
      update.terms.size() > 1 || isComplex(update.type()) ||
      unit.ast.getTypeSize(counting->counter->getType()) < 32 ||
      cast<BinaryOperator>(bare(*loop->getCond())).getOpcode() != BO_LT ||
      counting->name->getType()->isSignedIntegerType() !=
          counting->counter->getType()->isSignedIntegerType() ||
      !counting->bound->getType()->isIntegerType())
    return std::nullopt;

  const Variables inner(*loop);
  const Frame &frame = *guarded.frame;
  const auto isFixed = [&](const Expr *expr) {
    return !expr || (isPure(*expr, frame, effects) &&
                     !uses(*expr, [&](const VarDecl &variable) {
                       return inner.of(variable).changes();
                     }));
  };
  // The index is the counter, or that plus an offset.
  const auto walks = [&](const Expr &element, bool mayWrap) {
    const auto [base, index] = asSubscript(spelled(element));
    if (!base || !isFixed(base))
      return false;
    const auto isCounter = [&](const Expr *expr) {
      return variableNamedBy(&spelled(*expr)) == counting->counter;
    };
    const auto *sum = dyn_cast<BinaryOperator>(&spelled(*index));
    return isCounter(index) ||
           (sum && sum->getOpcode() == BO_Add &&
            (mayWrap || sum->getType()->isSignedIntegerType() ||
             unit.ast.getTypeSize(sum->getType()) == 64) &&
            ((isCounter(sum->getRHS()) && isFixed(sum->getLHS())) ||
             (isCounter(sum->getLHS()) && isFixed(sum->getRHS()))));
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
        if (const auto *variable = dyn_cast<VarDecl>(decl); variable)
          onlyUpdates &= !variable->getType().isDestructedType() &&
                         (!variable->hasInit() ||
                          isPure(*variable->getInit(), frame, effects));
  });
  const auto whole = tokensOf(unit, *loop);
  const auto condition =
      drafter.tokensIn(frame, loop->getCond()->getSourceRange());
  const auto counter =
      drafter.tokensIn(frame, counting->name->getSourceRange());
  const auto bound = drafter.tokensIn(frame, counting->bound->getSourceRange());
  // No call or pointer can read the counter behind the text's back.
  const bool hidesCounter =
      isLocalTo(*counting->counter, *frame.function) &&
      !counting->counter->getType()->isReferenceType() &&
      !effects.variables.of(*frame.function).of(*counting->counter).escapes();
  if (!walks(*update.element, false) || !onlyUpdates || !hidesCounter ||
      !isFixed(counting->bound) || !whole || !condition || !counter || !bound ||
      // A pragma before the loop must stay next to it.
      spansDirective(unit, {whole->first - 1, condition->last}) ||
      mentions(unit, {whole->first - 1, whole->first}, {"_Pragma"}) ||
      !spelledRange(unit, *whole))
    return std::nullopt;
  UpdateEdit::Row row = {*whole,     {whole->first + 2, condition->first - 1},
                         *condition, *counter,
                         *bound,     {}};
  forEachCertain(*loop->getBody(), [&](const Stmt &stmt) {
    const auto *load = dyn_cast<ImplicitCastExpr>(&stmt);
    if (!load || load->getCastKind() != CK_LValueToRValue ||
        !load->getType()->isBuiltinType() || !walks(*load->getSubExpr(), true))
      return;
    if (const auto tokens =
            drafter.tokensIn(frame, spelled(*load).getSourceRange()))
      row.operands.emplace(tokens->first, tokens->last);
  });
  return row;
}

} // namespace ie

#include "legality/Anchors.h"
#include "effects/Library.h"
#include "frontend/Unit.h"
#include "legality/Text.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ie {
namespace {

std::optional<Anchor::Form> formOf(QualType type) {
  if (type.isVolatileQualified() || type->isFunctionPointerType())
    return std::nullopt;
  if (type->isPointerType() || type->isArrayType())
    return Anchor::Form::Pointer;
  if (!type->isRecordType())
    return std::nullopt;
  return isContiguous(type) ? Anchor::Form::Container : Anchor::Form::Object;
}

/// The operand that an address comes from, and the frame that it stands in.
std::pair<const Expr *, const Frame *> stepDown(const Expr &expr,
                                                const Frame &frame,
                                                const Sharing &sharing,
                                                EffectAnalysis &effects) {
  if (const VarDecl *variable = variableNamedBy(&expr)) {
    if (const Expr *argument = frame.argumentFor(*variable))
      return {argument, frame.caller};
    const VariableUses &uses =
        (frame.caller ? effects.variables.of(*frame.function) : sharing.changed)
            .of(*variable);
    return {uses.values.empty() ? nullptr : uses.values.front(), &frame};
  }
  if (isa<CXXThisExpr>(expr))
    return {frame.call.object, frame.caller};
  const Expr *operand = nullptr;
  if (const auto *member = dyn_cast<MemberExpr>(&expr))
    operand = member->getBase();
  else if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&expr))
    operand = subscript->getBase();
  else if (const auto *unary = dyn_cast<UnaryOperator>(&expr))
    operand = unary->getSubExpr();
  else if (const auto *cast = dyn_cast<CastExpr>(&expr))
    operand = cast->getSubExpr();
  else if (const auto *binary = dyn_cast<BinaryOperator>(&expr))
    operand = binary->getRHS()->getType()->isPointerType() ? binary->getRHS()
                                                           : binary->getLHS();
  else if (const std::optional<CallParts> call = asCall(expr))
    operand = call->object              ? call->object
              : call->arguments.empty() ? nullptr
                                        : call->arguments.front();
  return {operand, &frame};
}

} // namespace

bool isNameBeforeLoop(const Expr &expr, const Sharing &sharing) {
  if (const auto *member = dyn_cast<MemberExpr>(&expr)) {
    const Expr &base = spelled(*member->getBase());
    return isa<FieldDecl>(member->getMemberDecl()) &&
           (member->isArrow() ? isa<CXXThisExpr>(base)
                              : isNameBeforeLoop(base, sharing));
  }
  const VarDecl *variable = variableNamedBy(&expr);
  return variable && !variable->isImplicit() &&
         sharing.isSetBefore(*variable) &&
         variable->getStorageClass() != SC_Register;
}

std::optional<Anchor> findAnchor(const Expr &access, const Frame &start,
                                 const Sharing &sharing,
                                 EffectAnalysis &effects, bool mayBeOwner) {
  constexpr int mostSteps = 32;
  const Expr *next = &access;
  const Frame *frame = &start;
  for (int step = 0; next && step < mostSteps; ++step) {
    const Expr &expr = spelled(*next);
    if (!frame->caller && isNameBeforeLoop(expr, sharing)) {
      const auto form = formOf(expr.getType());
      const auto tokens = tokensOf(effects.unit, expr.getSourceRange());
      if (!form || !tokens || (*form == Anchor::Form::Object && !mayBeOwner))
        return std::nullopt;
      return Anchor{*tokens, *form};
    }
    const bool isLoadedPointer = step > 0 && expr.isGLValue() &&
                                 !variableNamedBy(&expr) &&
                                 holdingOf(expr.getType()) != Holding::Itself;
    if (isLoadedPointer && !mayBeOwner)
      return std::nullopt;
    std::tie(next, frame) = stepDown(expr, *frame, sharing, effects);
  }
  return std::nullopt;
}

} // namespace ie

#include "body/Slots.h"
#include "analysis/FirstUse.h"
#include "analysis/Library.h"
#include "frontend/Walk.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace ie {
namespace {

constexpr unsigned deepest = 24;
/// So that no sum or product of two of them overflows.
constexpr int64_t largestConstant = 1 << 24;

std::optional<int64_t> constantOf(const Expr &expr, const ASTContext &ast) {
  Expr::EvalResult result;
  if (!expr.EvaluateAsInt(result, ast))
    return std::nullopt;
  const std::optional<int64_t> value = result.Val.getInt().tryExtValue();
  return value && -largestConstant < *value && *value < largestConstant
             ? value
             : std::nullopt;
}

std::optional<Index> sumOf(Index a, const Index &b) {
  if (a.term && b.term && !(a.isCounter && b.isCounter))
    return std::nullopt;
  return Index{a.term ? a.term : b.term, a.isCounter || b.isCounter,
               a.step + b.step, a.lowest + b.lowest, a.highest + b.highest};
}

Index productOf(Index index, int64_t factor) {
  const auto [lowest, highest] =
      std::minmax({index.lowest * factor, index.highest * factor});
  return {index.term, index.isCounter, index.step * factor, lowest, highest};
}

bool isConstant(const Index &index) {
  return !index.term && index.lowest == index.highest;
}

/// True for an array or a `std::array`, whose elements lie inside it.
bool holdsElements(QualType type) {
  return type->isArrayType() ||
         (type->isRecordType() && holdingOf(type) == Holding::Itself);
}

} // namespace

std::optional<Slot> SlotFinder::of(const Access &access) {
  if (!access.object)
    return std::nullopt;
  return access.objectIsPointer ? ofPointee(*access.object, *access.frame)
                                : ofObject(*access.object, *access.frame);
}

std::optional<Slot> SlotFinder::ofObject(const Expr &lvalue,
                                         const Frame &frame) {
  const llvm::SaveAndRestore deeper(depth, depth + 1);
  const Expr &expr = spelled(lvalue);
  if (depth > deepest || !expr.isGLValue())
    return std::nullopt;
  const auto partOf = [](std::optional<Slot> slot) {
    if (slot)
      slot->isPart = true;
    return slot;
  };
  if (const auto [base, index] = asSubscript(expr); base) {
    if (holdsElements(spelled(*base).getType()))
      if (const std::optional<Slot> row = ofObject(*base, frame))
        return partOf(row);
    return moved(ofPointee(*base, frame), *index, frame);
  }
  const Step step = stepOf(expr);
  if (step.kind == Step::Kind::Member && step.field &&
      !step.field->getType()->isReferenceType() && !mayBeFlexible(*step.field))
    return partOf(step.isArrow ? ofPointee(*step.base, frame)
                               : ofObject(*step.base, frame));
  if (step.kind == Step::Kind::Changed)
    return ofObject(*step.base, frame);
  if (step.kind == Step::Kind::Pointee)
    return ofPointee(*step.base, frame);
  if (step.variable && step.variable->getType()->isReferenceType())
    if (const std::optional<Located> bound = valueOf(*step.variable, frame))
      return ofObject(*bound->first, *bound->second);
  return std::nullopt;
}

std::optional<Slot> SlotFinder::ofPointee(const Expr &pointer,
                                          const Frame &frame) {
  const llvm::SaveAndRestore deeper(depth, depth + 1);
  const Expr &expr = spelled(pointer);
  // Elements are counted in the pointer's own type.
  if (depth > deepest || anyIn(pointer, [&](const Stmt &stmt) {
        const auto *cast = dyn_cast<ImplicitCastExpr>(&stmt);
        return cast && &spelled(*cast) == &expr &&
               llvm::is_contained(
                   {CK_BitCast, CK_DerivedToBase, CK_UserDefinedConversion},
                   cast->getCastKind());
      }))
    return std::nullopt;
  const QualType type = expr.getType();
  if (!frame.caller && isFixedName(expr) &&
      (type->isPointerType() || type->isArrayType() || isContiguous(type)))
    return Slot{&expr, {}};
  const Step step = stepOf(expr);
  if (step.kind == Step::Kind::AddressOf)
    return ofObject(*step.base, frame);
  if (const auto *sum = dyn_cast<BinaryOperator>(&expr);
      sum && sum->getOpcode() == BO_Add &&
      sum->getRHS()->getType()->isIntegerType())
    return moved(ofPointee(*sum->getLHS(), frame), *sum->getRHS(), frame);
  if (step.kind == Step::Kind::This && frame.caller && frame.call.object &&
      !isLambdaCallOperator(frame.function))
    return frame.call.object->getType()->isPointerType()
               ? ofPointee(*frame.call.object, *frame.caller)
               : ofObject(*frame.call.object, *frame.caller);
  if (step.variable)
    if (const std::optional<Located> value = valueOf(*step.variable, frame);
        value &&
        (type->isPointerType() != step.variable->getType()->isReferenceType()))
      return ofPointee(*value->first, *value->second);
  return std::nullopt;
}

std::optional<Slot> SlotFinder::moved(std::optional<Slot> slot, const Expr &by,
                                      const Frame &frame) {
  if (!slot || slot->isPart)
    return std::nullopt;
  slot->index = sumOf(slot->index, indexOf(by, frame))
                    .value_or(Index{&by, false, 1, 0, 0});
  return slot;
}

Index SlotFinder::indexOf(const Expr &index, const Frame &frame) {
  const llvm::SaveAndRestore deeper(depth, depth + 1);
  const ASTContext &ast = body.unit.ast;
  const Expr &expr = bare(index);
  const Index itself = {&spelled(expr), false, 1, 0, 0};
  if (const std::optional<int64_t> constant = constantOf(expr, ast))
    return {nullptr, false, 0, *constant, *constant};
  if (depth > deepest || !expr.getType()->isIntegerType())
    return itself;

  std::optional<Index> known;
  if (const auto *cast = dyn_cast<CastExpr>(&expr)) {
    const QualType from = cast->getSubExpr()->getType();
    // A conversion may wrap, unless it widens what was signed or stays so.
    if (from->isIntegerType() &&
        (ast.getTypeSize(expr.getType()) == 64 ||
         ast.getTypeSize(expr.getType()) > ast.getTypeSize(from) ||
         ast.hasSameUnqualifiedType(expr.getType(), from)) &&
        ast.getTypeSize(expr.getType()) >= 32)
      known = indexOf(*cast->getSubExpr(), frame);
  } else if (const auto *operation = dyn_cast<BinaryOperator>(&expr)) {
    known = ofArithmetic(*operation, frame);
  } else if (const VarDecl *variable = variableNamedBy(&expr)) {
    if (!frame.caller && llvm::is_contained(body.sharing.counters, variable))
      return {&expr, true, 1, 0, 0};
    // What a reference denotes may change.
    if (variable->getType()->isReferenceType())
      return itself;
    if (const std::optional<Located> value = valueOf(*variable, frame)) {
      known = indexOf(*value->first, *value->second);
      // A name tells a row better than the load that it stands for.
      if (known->term && !known->isCounter && known->step == 1 &&
          known->lowest == known->highest && !variableNamedBy(known->term))
        known.reset();
    } else {
      known = ofInnerCounter(expr, frame);
    }
  }
  return known.value_or(itself);
}

std::optional<Index> SlotFinder::ofArithmetic(const BinaryOperator &operation,
                                              const Frame &frame) {
  const Index left = indexOf(*operation.getLHS(), frame),
              right = indexOf(*operation.getRHS(), frame);
  std::optional<Index> result;
  if (operation.getOpcode() == BO_Add)
    result = sumOf(left, right);
  else if (operation.getOpcode() == BO_Sub && !right.term)
    result = sumOf(left, productOf(right, -1));
  else if (operation.getOpcode() == BO_Mul && isConstant(left))
    result = productOf(right, left.lowest);
  else if (operation.getOpcode() == BO_Mul && isConstant(right))
    result = productOf(left, right.lowest);
  const bool mayWrap = operation.getType()->isUnsignedIntegerType() &&
                       body.unit.ast.getTypeSize(operation.getType()) < 64;
  if (!result || (mayWrap && result->isCounter) ||
      std::max({std::abs(result->step), -result->lowest, result->highest}) >=
          largestConstant)
    return std::nullopt;
  return result;
}

/// The range of a counter with constant bounds, for a use in its loop's body.
std::optional<Index> SlotFinder::ofInnerCounter(const Expr &use,
                                                const Frame &frame) const {
  const VarDecl &variable = *variableNamedBy(&use);
  std::optional<Index> range;
  if (!isLocalTo(variable, *frame.function) ||
      body.effects.variables.of(*frame.function).of(variable).escapes() ||
      holds<LabelStmt>(body.codeOf(frame)))
    return range;
  forEachDescendant(body.codeOf(frame), [&](const Stmt &stmt) {
    const auto *loop = dyn_cast<ForStmt>(&stmt);
    const auto counting = loop ? asCountingLoop(*loop) : std::nullopt;
    if (!counting || counting->counter != &variable ||
        Variables(*loop->getBody()).of(variable).changes() ||
        !anyIn(*loop->getBody(),
               [&](const Stmt &part) { return &part == &use; }))
      return;
    const auto first = constantOf(*counting->first, body.unit.ast),
               bound = constantOf(*counting->bound, body.unit.ast);
    if (first && bound && *first < *bound &&
        body.unit.ast.getTypeSize(variable.getType()) >= 32)
      range = {nullptr, false, 0, *first, *bound - !counting->includesBound};
  });
  return range;
}

std::optional<SlotFinder::Located>
SlotFinder::valueOf(const VarDecl &variable, const Frame &frame) const {
  if (!isLocalTo(variable, *frame.function))
    return std::nullopt;
  const VariableUses &whole =
      body.effects.variables.of(*frame.function).of(variable);
  const VariableUses &uses =
      frame.caller ? whole : body.sharing.changed.of(variable);
  const Expr *const argument = frame.argumentFor(variable);
  const bool isReference = variable.getType()->isReferenceType();
  if (!isReference && (whole.escapes() || !uses.steps.empty() ||
                       uses.values.size() != (argument ? 0 : 1)))
    return std::nullopt;
  if (argument)
    return Located(argument, frame.caller);
  if (isReference)
    return uses.isDeclared && variable.getInit()
               ? std::optional(Located(variable.getInit(), &frame))
               : std::nullopt;
  return uses.isDeclared ||
                 (!frame.caller && body.sharing.isPrivate(variable) &&
                  assignsBeforeUse(body.loop.body(), variable))
             ? std::optional(Located(uses.values[0], &frame))
             : std::nullopt;
}

bool SlotFinder::isFixedName(const Expr &expr) const {
  const Step step = stepOf(expr);
  if (step.field)
    return isFixedName(spelled(*step.base));
  return step.kind == Step::Kind::This ||
         (isa<DeclRefExpr>(expr) && step.variable &&
          body.sharing.isSetBefore(*step.variable));
}

} // namespace ie

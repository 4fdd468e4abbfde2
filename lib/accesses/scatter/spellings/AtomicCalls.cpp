// The `__sync` and `__atomic` builtins, the atomic types of C and C++, and
// Kokkos' atomics.

#include "accesses/scatter/Scatter.h"
#include "analysis/Kokkos.h"
#include "analysis/Library.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ie {
namespace {

/// The operator in a name such as `__atomic_fetch_add` or
/// `__sync_or_and_fetch_4`.
std::optional<Operator> operatorInName(StringRef name) {
  name = name.rtrim("0123456789").rtrim('_');
  if (!name.consume_front("__sync_") && !name.consume_front("__atomic_") &&
      !name.consume_front("__c11_atomic_") && !name.starts_with("fetch_"))
    return std::nullopt;
  const bool fetches =
      name.consume_front("fetch_and_") || name.consume_front("fetch_") ||
      name.consume_back("_and_fetch") || name.consume_back("_fetch");
  return fetches ? operatorNamed(name) : std::nullopt;
}

/// `std::atomic_fetch_add(p, v)` and its kin, as the method that they call.
std::optional<Operator> operatorOfFreeForm(const FunctionDecl &function) {
  StringRef name =
      function.getIdentifier() && isLibrary(function) ? function.getName() : "";
  name.consume_back("_explicit");
  return name.consume_front("atomic_") ? operatorInName(name) : std::nullopt;
}

/// Makes `atomic` the element, if it is an atomic number or points to one.
void takeAtomicObject(const Expr *atomic, Update &update) {
  if (!atomic || isUserConversion(*atomic))
    return;
  const QualType type = atomic->getType();
  update.isPointer = type->isPointerType();
  update.actualType =
      numberInAtomic(update.isPointer ? type->getPointeeType() : type);
  update.element = update.actualType.isNull() ? nullptr : atomic;
}

} // namespace

QualType numberInAtomic(QualType type) {
  QualType number;
  if (const auto *atomic = type->getAs<AtomicType>())
    number = atomic->getValueType();
  else if (isLibraryClass(type, "std::atomic"))
    number = typeArgument(type, 0);
  const bool isNumber =
      !number.isNull() && number->isBuiltinType() && number->isArithmeticType();
  return isNumber && !type.isVolatileQualified() ? number : QualType();
}

const Expr *writtenObjectOf(const CallParts &call) {
  const Expr *object =
      call.object ? call.object->IgnoreParenBaseCasts() : nullptr;
  const auto *arrow = dyn_cast_or_null<CXXOperatorCallExpr>(object);
  return !object || object->isImplicitCXXThis() ||
                 (arrow && arrow->getOperator() == OO_Arrow)
             ? nullptr
             : object;
}

const Expr *soleArgumentOf(const Expr &made) {
  const auto *construction =
      dyn_cast<CXXConstructExpr>(&bare(*bare(made).IgnoreParenCasts()));
  if (!construction || construction->getNumArgs() != 1 ||
      construction->getConstructor()->isCopyConstructor() ||
      isUserConversion(*construction->getArg(0)))
    return nullptr;
  return construction->getArg(0);
}

const Expr *atomicRefTarget(const Expr &object) {
  return isLibraryClass(bare(object).IgnoreParenCasts()->getType(),
                        "std::atomic_ref")
             ? soleArgumentOf(object)
             : nullptr;
}

std::optional<Update> matchAtomicCall(const Stmt &statement,
                                      const ASTContext &ast,
                                      const VarDecl *reference) {
  const auto *whole = dyn_cast<Expr>(&statement);
  if (!whole)
    return std::nullopt;
  const Expr &expr = bare(*bare(*whole).IgnoreParenCasts());
  if (std::optional<Update> update = matchKokkosUpdate(expr, ast)) {
    update->statement = &statement;
    return update;
  }
  Update update = {&statement, nullptr, true, {}, {}};
  std::optional<Operator> op;
  const Expr *operand = nullptr, *order = nullptr;
  const std::optional<CallParts> call = asCall(expr);
  if (const auto *atomic = dyn_cast<AtomicExpr>(&expr)) {
    if ((op = operatorInName(atomic->getOpAsString()))) {
      update.element = atomic->getPtr();
      if (update.type()->isAtomicType())
        takeAtomicObject(atomic->getPtr(), update);
      operand = atomic->getVal1();
      order = atomic->getOrder();
    }
  } else if (isa<CompoundAssignOperator, UnaryOperator>(expr)) {
    if (const std::optional<Update> plain = matchUpdate(expr, ast);
        plain && plain->type()->isAtomicType()) {
      takeAtomicObject(plain->element, update);
      op = plain->terms[0].op;
      operand = plain->terms[0].operand;
    }
  } else if (call && call->callee && call->object) {
    const bool isNamed =
        reference &&
        variableNamedBy(call->object->IgnoreParenImpCasts()) == reference;
    update.element =
        atomicRefTarget(isNamed ? *reference->getInit() : *call->object);
    update.isPointer = false;
    if (!update.element)
      takeAtomicObject(writtenObjectOf(*call), update);
    op = call->callee->getIdentifier()
             ? operatorInName(call->callee->getName())
             : operatorOf(call->callee->getOverloadedOperator());
    const OverloadedOperatorKind kind = call->callee->getOverloadedOperator();
    if (kind != OO_PlusPlus && kind != OO_MinusMinus &&
        !call->arguments.empty())
      operand = call->arguments[0];
    if (call->arguments.size() == 2)
      order = call->arguments[1];
    // A named method's object is evaluated first, and the executor's operand.
    if (update.element && operand && kind == OO_None &&
        !operand->isEvaluatable(ast))
      update.repeated = {update.element, operand};
  } else if (call && call->callee && call->callee->getBuiltinID() &&
             call->arguments.size() == 2) {
    op = operatorInName(call->callee->getName());
    update.element = call->arguments[0];
    operand = call->arguments[1];
  } else if (call && call->callee && call->arguments.size() >= 2 &&
             (op = operatorOfFreeForm(*call->callee))) {
    takeAtomicObject(call->arguments[0]->IgnoreParenBaseCasts(), update);
    operand = call->arguments[1];
    order = call->arguments.size() == 3 ? call->arguments[2] : nullptr;
    // Compilers evaluate arguments in either order.
    if (update.element)
      update.repeated = {update.element, operand};
  }
  if (!op || !update.element)
    return std::nullopt;
  if (update.isPointer)
    update.element =
        update.element->IgnoreImpCasts()->getType()->isPointerType()
            ? update.element
            : nullptr;
  update.terms.push_back({*op, operand});
  Expr::EvalResult value; // Relaxed is 0, in C and in C++.
  update.isFence = !order || !order->EvaluateAsInt(value, ast) ||
                   !value.Val.getInt().isZero();
  if (order)
    update.repeated.push_back(order);
  return update.element ? std::optional(update) : std::nullopt;
}

size_t takeAtomicCall(ScatterReader &reader, ArrayRef<const Stmt *> statements,
                      const Frame &frame) {
  const auto *exit = dyn_cast<ReturnStmt>(statements[0]);
  const bool isDropped =
      exit && exit->getRetValue() && reader.body.dropsResult(frame) &&
      spelled(*exit->getRetValue()).getType()->isArithmeticType();
  std::optional<Update> update = matchAtomicCall(
      isDropped ? *exit->getRetValue() : *statements[0], reader.unit.ast);
  if (update && isDropped)
    update->statement = update->result = exit;
  if (update)
    reader.addUpdate(*update, ScatterReader::Guard::Atomic, frame);
  return update.has_value();
}

/// `std::atomic_ref r(x); r += v;`, with no other use of `r`.
size_t takeAtomicRef(ScatterReader &reader, ArrayRef<const Stmt *> statements,
                     const Frame &frame) {
  const auto *declaration = dyn_cast<DeclStmt>(statements[0]);
  const auto *reference = declaration && declaration->isSingleDecl()
                              ? dyn_cast<VarDecl>(declaration->getSingleDecl())
                              : nullptr;
  if (statements.size() < 2 || !reference || !reference->hasInit() ||
      !reference->getType()->isRecordType() ||
      matchAtomicCall(*statements[1], reader.unit.ast))
    return 0;
  std::optional<Update> update =
      matchAtomicCall(*statements[1], reader.unit.ast, reference);
  const VariableUses &uses =
      reader.body.effects.variables.of(*frame.function).of(*reference);
  if (!update ||
      size_t(uses.otherUses) + uses.steps.size() + uses.values.size() != 2)
    return 0;
  // The executor evaluates the element after the operand.
  update->repeated.push_back(update->element);
  if (const Expr *operand = update->terms[0].operand)
    update->repeated.push_back(operand);
  reader.needless.push_back({declaration, &frame});
  reader.addUpdate(*update, ScatterReader::Guard::Atomic, frame);
  return 2;
}

} // namespace ie

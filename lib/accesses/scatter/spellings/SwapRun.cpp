#include "accesses/scatter/spellings/SwapRun.h"
#include "accesses/scatter/spellings/SwapWrapper.h"
#include "analysis/Library.h"
#include "frontend/Walk.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ie {

void SwapRun::forgetResults() {
  for (auto &[variable, value] : values)
    if (value.kind != Kind::Seen)
      value = {};
}

SwapRun::Flow SwapRun::execute(const Stmt &stmt) {
  const auto flowIf = [](bool holds) {
    return holds ? Flow::Next : Flow::Failed;
  };
  if (const auto *expr = dyn_cast<Expr>(&stmt)) {
    const Kind kind = evaluate(*expr).kind;
    return flowIf(kind != Kind::Unknown && kind != Kind::Operand);
  }
  if (const auto *block = dyn_cast<CompoundStmt>(&stmt)) {
    for (const Stmt *part : block->body())
      if (const Flow flow = execute(*part); flow != Flow::Next)
        return flow;
    return Flow::Next;
  }
  if (const auto *declaration = dyn_cast<DeclStmt>(&stmt))
    return flowIf(llvm::all_of(declaration->decls(), [&](const Decl *decl) {
      const auto *variable = dyn_cast<VarDecl>(decl);
      if (!variable)
        return isa<RecordDecl>(decl) &&
               !cast<RecordDecl>(decl)->getIdentifier();
      const auto *made =
          dyn_cast_or_null<CXXConstructExpr>(variable->getInit());
      const bool isSet =
          variable->hasInit() &&
          !(made && !made->getNumArgs() && made->getConstructor()->isTrivial());
      declared.insert(variable);
      const Value value =
          assign(variable, !isSet ? Value()
                           : variable->getType()->isPointerType()
                               ? pointTo(*variable->getInit())
                               : evaluate(*variable->getInit()));
      return variable->hasLocalStorage() && !variable->hasAttrs() &&
             !variable->getType()->isReferenceType() &&
             !variable->getType()->isVariablyModifiedType() &&
             !variable->getType().isDestructedType() &&
             (!isSet || value.kind != Kind::Unknown);
    }));
  if (const auto *branch = dyn_cast<IfStmt>(&stmt)) {
    const Value test = evaluate(*branch->getCond());
    const Stmt *taken = test.truth ? branch->getThen() : branch->getElse();
    return test.kind != Kind::Truth || branch->getInit() ||
                   branch->getConditionVariable()
               ? Flow::Failed
           : taken ? execute(*taken)
                   : Flow::Next;
  }
  if (const auto *loop = dyn_cast<DoStmt>(&stmt))
    return repeat(loop->getCond(), *loop->getBody(), nullptr, false);
  if (const auto *loop = dyn_cast<WhileStmt>(&stmt);
      loop && !loop->getConditionVariable())
    return repeat(loop->getCond(), *loop->getBody(), nullptr, true);
  if (const auto *loop = dyn_cast<ForStmt>(&stmt);
      loop && !loop->getConditionVariable() &&
      (!loop->getInit() || run(*loop->getInit())))
    return repeat(loop->getCond(), *loop->getBody(), loop->getInc(), true);
  if (const auto *atomic = dyn_cast<OMPAtomicDirective>(&stmt))
    return flowIf(executeAtomic(*atomic));
  return isa<BreakStmt>(stmt) ? Flow::Break : flowIf(isa<NullStmt>(stmt));
}

SwapRun::Flow SwapRun::repeat(const Expr *test, const Stmt &body,
                              const Expr *step, bool testsFirst) {
  for (unsigned round = 0, most = failures + 2; round <= most; ++round) {
    if (test && (round > 0 || testsFirst)) {
      Expr::EvalResult constant;
      const Value value =
          test->EvaluateAsInt(constant, ast)
              ? Value{Kind::Truth, 0, {}, constant.Val.getInt() != 0}
              : evaluate(*test);
      if (value.kind != Kind::Truth || !value.truth)
        return value.kind == Kind::Truth ? Flow::Next : Flow::Failed;
    }
    if (const Flow flow = execute(body); flow != Flow::Next)
      return flow == Flow::Break ? Flow::Next : flow;
    if (step && !run(*step))
      break;
  }
  return Flow::Failed;
}

bool SwapRun::executeAtomic(const OMPAtomicDirective &atomic) {
  update.isFence |= !llvm::all_of(
      atomic.clauses(),
      llvm::IsaPred<OMPReadClause, OMPCompareClause, OMPCaptureClause,
                    OMPRelaxedClause, OMPWeakClause>);
  const auto keep = [&](const Expr *where, Value value) {
    return !where ||
           assign(holderOf(*where, false), value).kind != Kind::Unknown;
  };
  if (!atomic.getX() ||
      !setElement(*atomic.getX()->IgnoreParenImpCasts(), false) ||
      (atomic.getV() && !ast.hasSameUnqualifiedType(atomic.getV()->getType(),
                                                    atomic.getX()->getType())))
    return false;
  if (atomic.hasClausesOfKind<OMPReadClause>())
    return keep(atomic.getV(), {Kind::Seen, ++readings});
  const auto *test = dyn_cast_or_null<BinaryOperator>(atomic.getCondExpr());
  if (!test || test->getOpcode() != BO_EQ || !atomic.getD() ||
      (atomic.getV() && !atomic.isPostfixUpdate() && !atomic.isFailOnly()))
    return false;
  const Value expected = evaluate(*atomic.getExpr()),
              outcome = swap(expected, evaluate(*atomic.getD()));
  return outcome.kind == Kind::Truth && keep(atomic.getR(), outcome) &&
         ((outcome.truth && atomic.isFailOnly()) ||
          keep(atomic.getV(),
               outcome.truth ? expected : Value{Kind::Seen, readings}));
}

SwapRun::Value SwapRun::assign(const VarDecl *variable, Value value) {
  if (!variable)
    return {};
  written.insert(variable);
  // An operand is spelled where it stands, so it cannot travel in a variable.
  return values[variable] = value.kind == Kind::Operand ? Value() : value;
}

bool SwapRun::hasElementSize(QualType type) const {
  return update.element && !type->isIncompleteType() &&
         ast.getTypeSize(type) == ast.getTypeSize(update.type());
}

const VarDecl *SwapRun::holderOf(const Expr &expr, bool isPointer) const {
  const Step step = stepOf(expr);
  const VarDecl *holder = nullptr;
  if (step.kind == Step::Kind::Same || step.kind == Step::Kind::Recast)
    holder = holderOf(*step.base, isPointer);
  else if (step.kind ==
           (isPointer ? Step::Kind::AddressOf : Step::Kind::Pointee))
    holder = holderOf(*step.base, !isPointer);
  else if (!isPointer && step.field && !step.isArrow &&
           step.field->getParent()->isUnion() && !step.field->isBitField())
    holder = holderOf(*step.base, false);
  else if (!isPointer && step.variable && step.variable->hasLocalStorage() &&
           !step.variable->getType()->isReferenceType())
    holder = step.variable;
  return holder && (isPointer || ast.getTypeSize(expr.getType()) ==
                                     ast.getTypeSize(holder->getType()))
             ? holder
             : nullptr;
}

/// The element is what the pointer points to before any cast, or the number in
/// a `std::atomic`.
bool SwapRun::setElement(const Expr &expr, bool isPointer) {
  const Expr *element = &bare(expr);
  const QualType accessed =
      isPointer ? element->getType()->getPointeeType() : element->getType();
  for (Step step = stepOf(*element);
       isPointer &&
       (step.kind == Step::Kind::Recast || step.kind == Step::Kind::Same) &&
       isa<CastExpr>(element);
       step = stepOf(*element))
    element = &bare(*step.base);
  if (const auto known = values.find(variableNamedBy(&spelled(*element)));
      isPointer && known != values.end())
    return known->second.kind == Kind::Address && hasElementSize(accessed);
  if (const Step step = stepOf(*element);
      step.kind == (isPointer ? Step::Kind::AddressOf : Step::Kind::Pointee))
    return setElement(*step.base, !isPointer) && hasElementSize(accessed);
  if (update.element)
    return update.isPointer == isPointer &&
           isSameExpression(*element, *update.element, ast) &&
           hasElementSize(accessed);
  update.element = element;
  update.isPointer = isPointer;
  if (update.type().isNull() || update.type()->isIncompleteType())
    return false;
  update.actualType = numberInAtomic(update.type());
  return update.type()->isArithmeticType() && hasElementSize(accessed);
}

SwapRun::Value SwapRun::pointTo(const Expr &pointer) {
  // Without a cast, the variable itself can stay, and name the element.
  usesReference =
      isa<ExplicitCastExpr>(spelled(pointer)) && setElement(pointer, true);
  return usesReference ? Value{Kind::Address} : Value();
}

SwapRun::Value SwapRun::read(const Expr &element, bool isPointer) {
  return setElement(element, isPointer) ? Value{Kind::Seen, ++readings}
                                        : Value();
}

SwapRun::Value SwapRun::evaluate(const Expr &spelling) {
  const Expr &expr = bare(spelling);
  const auto ofRun = [&](const VarDecl &variable) {
    return written.count(&variable) > 0;
  };
  if (const VarDecl *holder =
          expr.isGLValue() ? holderOf(expr, false) : nullptr;
      holder && ofRun(*holder))
    return values[holder];
  if (const auto *cast = dyn_cast<CastExpr>(&expr)) {
    const Expr &operand = *cast->getSubExpr();
    if (cast->getCastKind() == CK_LValueToRValue && !holderOf(operand, false) &&
        !isa<AbstractConditionalOperator>(bare(operand)) &&
        (!update.element || setElement(operand, false)))
      return read(operand, false);
    const Value value = evaluate(operand);
    const bool keepsBits =
        llvm::is_contained({CK_LValueToRValue, CK_LValueToRValueBitCast,
                            CK_NoOp, CK_UserDefinedConversion, CK_ToVoid},
                           cast->getCastKind()) ||
        (cast->getCastKind() == CK_IntegralCast &&
         hasElementSize(cast->getType()) && hasElementSize(operand.getType()));
    // A sum in a wider type is narrowed to the element's, as by an assignment.
    const bool narrows =
        value.kind == Kind::Combined && isa<BinaryOperator>(bare(operand)) &&
        llvm::cast<BinaryOperator>(bare(operand)).getOpcode() != BO_Assign &&
        ast.hasSameUnqualifiedType(cast->getType(), update.type());
    if (value.kind == Kind::Operand)
      return {Kind::Operand, 0, {{}, &expr}};
    return keepsBits || narrows ||
                   (value.kind == Kind::Truth &&
                    cast->getType()->isIntegerType())
               ? value
               : Value();
  }
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&expr))
    return evaluate(*temporary->getSubExpr());
  if (const Expr *target =
          isa<CXXConstructExpr>(expr) ? atomicRefTarget(expr) : nullptr)
    return (usesReference = setElement(*target, false)) ? Value{Kind::Reference}
                                                        : Value();
  if (const Value value =
          isa<AtomicExpr, CallExpr>(expr) ? evaluateCall(expr) : Value();
      value.kind != Kind::Unknown)
    return value;
  if (const auto *unary = dyn_cast<UnaryOperator>(&expr);
      unary && unary->getOpcode() == UO_LNot) {
    Value value = evaluate(*unary->getSubExpr());
    value.truth = !value.truth;
    return value.kind == Kind::Truth ? value : Value();
  }
  const auto *binary = dyn_cast<BinaryOperator>(&expr);
  if (binary && (uses(expr, ofRun) || binary->isAssignmentOp()))
    return evaluateBinary(*binary);
  if (uses(expr, ofRun))
    return {};
  update.repeated.push_back(&expr); // It may never reach the swap.
  return {Kind::Operand, 0, {{}, &expr}};
}

SwapRun::Value SwapRun::evaluateBinary(const BinaryOperator &binary) {
  if (binary.getOpcode() == BO_Assign)
    return assign(holderOf(*binary.getLHS(), false),
                  evaluate(*binary.getRHS()));
  if (binary.isLogicalOp()) {
    const Value left = evaluate(*binary.getLHS());
    const Value value = left.truth == (binary.getOpcode() == BO_LAnd)
                            ? evaluate(*binary.getRHS())
                            : left;
    return left.kind == Kind::Truth && value.kind == Kind::Truth ? value
                                                                 : Value();
  }
  // What was seen counts only before a conversion, and an operand only after.
  const auto side = [&](const Expr &expr) {
    const Expr *inner = &bare(expr);
    while (isa<ImplicitCastExpr>(inner) &&
           cast<CastExpr>(inner)->getSubExpr()->isPRValue())
      inner = &bare(*cast<CastExpr>(inner)->getSubExpr());
    const Value value = evaluate(*inner);
    const bool isNumber =
        update.element &&
        ast.hasSameUnqualifiedType(inner->getType(), update.type());
    return value.kind == Kind::Seen &&
                   (isNumber ||
                    (binary.isEqualityOp() && hasElementSize(inner->getType())))
               ? value
           : value.kind == Kind::Operand ? Value{Kind::Operand, 0, {{}, &expr}}
                                         : Value();
  };
  const Value left = side(*binary.getLHS()), right = side(*binary.getRHS());
  if (binary.isComparisonOp())
    return compare(binary, left, right);
  const auto op =
      operatorOf(BinaryOperator::getOverloadedOperator(binary.getOpcode()));
  if (op && left.kind == Kind::Seen && right.kind == Kind::Operand) {
    const Value value = {
        Kind::Combined, left.reading, {*op, right.term.operand}};
    return binary.isAssignmentOp()
               ? assign(holderOf(*binary.getLHS(), false), value)
               : value;
  }
  if (op && op != Operator::Sub && !binary.isAssignmentOp() &&
      left.kind == Kind::Operand && right.kind == Kind::Seen)
    return {Kind::Combined, right.reading, {*op, left.term.operand}};
  return {};
}

SwapRun::Value SwapRun::compare(const BinaryOperator &binary, Value left,
                                Value right) {
  // Two readings are known to differ only across a failed swap. Reals may be
  // equal in value and not in bits.
  if (binary.isEqualityOp()) {
    const auto [older, newer] = std::minmax(left.reading, right.reading);
    return left.kind == Kind::Seen && right.kind == Kind::Seen &&
                   binary.getLHS()->getType()->isIntegerType() &&
                   (older == newer || (older == rejected && newer == readings))
               ? Value{Kind::Truth,
                       0,
                       {},
                       (older == newer) == (binary.getOpcode() == BO_EQ)}
               : Value();
  }
  bool isLess = binary.getOpcode() == BO_LT;
  if (!isLess && binary.getOpcode() != BO_GT)
    return {};
  if (left.kind == Kind::Seen) {
    std::swap(left, right);
    isLess = !isLess;
  }
  if (left.kind != Kind::Operand || right.kind != Kind::Seen)
    return {};
  const Value next = {
      Kind::Combined,
      right.reading,
      {isLess ? Operator::Min : Operator::Max, left.term.operand}};
  if (isConditional &&
      (next.term.op != condition.term.op ||
       !isSameExpression(*next.term.operand, *condition.term.operand, ast)))
    return {};
  isConditional = true;
  condition = next;
  return {Kind::Truth, 0, {}, improves};
}

SwapRun::Value SwapRun::swap(const Value &expected, const Value &given) {
  const bool isExtreme =
      isConditional && given.kind == Kind::Operand &&
      isSameExpression(*given.term.operand, *condition.term.operand, ast) &&
      ast.hasSameUnqualifiedType(given.term.operand->getType(), update.type());
  const Value &desired = isExtreme ? condition : given;
  if (expected.kind != Kind::Seen || desired.kind != Kind::Combined ||
      desired.reading != expected.reading || isConditional != isExtreme ||
      (swaps && (desired.term.op != update.terms[0].op ||
                 !isSameExpression(*desired.term.operand,
                                   *update.terms[0].operand, ast))))
    return {};
  ++swaps;
  update.terms = {desired.term};
  if (!failures)
    return {Kind::Truth, 0, {}, true};
  --failures;
  rejected = expected.reading;
  ++readings;
  return {Kind::Truth};
}

/// `expected` is a variable, or a pointer to one, that a failure overwrites.
SwapRun::Value SwapRun::swapThrough(const Expr *expected,
                                    const Value &desired) {
  const VarDecl *holder = holderOf(*expected, expected->isPRValue());
  const Value outcome = holder ? swap(values[holder], desired) : Value();
  if (outcome.kind == Kind::Truth && !outcome.truth)
    assign(holder, {Kind::Seen, readings});
  return outcome;
}

bool SwapRun::isRelaxed(const Expr &order) {
  update.repeated.push_back(&order);
  Expr::EvalResult value;
  return order.EvaluateAsInt(value, ast) && value.Val.getInt().isZero();
}

SwapRun::Value SwapRun::evaluateCall(const Expr &expr) {
  const auto pointee = [&](const Expr &pointer) {
    const VarDecl *holder = holderOf(pointer, true);
    return holder ? values[holder] : Value();
  };
  if (const auto *atomic = dyn_cast<AtomicExpr>(&expr)) {
    const AtomicExpr::AtomicOp op = atomic->getOp();
    if (op == AtomicExpr::AO__atomic_load_n ||
        op == AtomicExpr::AO__atomic_load) {
      update.isFence |= !isRelaxed(*atomic->getOrder());
      const Value value = read(*atomic->getPtr(), true);
      return op == AtomicExpr::AO__atomic_load
                 ? assign(holderOf(*atomic->getVal1(), true), value)
                 : value;
    }
    if ((op != AtomicExpr::AO__atomic_compare_exchange &&
         op != AtomicExpr::AO__atomic_compare_exchange_n) ||
        !setElement(*atomic->getPtr(), true))
      return {};
    for (const Expr *order : {atomic->getOrder(), atomic->getOrderFail()})
      update.isFence |= !isRelaxed(*order);
    update.repeated.push_back(atomic->getWeak());
    return swapThrough(atomic->getVal1(),
                       op == AtomicExpr::AO__atomic_compare_exchange
                           ? pointee(*atomic->getVal2())
                           : evaluate(*atomic->getVal2()));
  }

  const CallParts call = *asCall(expr);
  const ArrayRef<const Expr *> arguments = call.arguments;
  if (call.callee && wrapsSwap(*call.callee) &&
      setElement(*arguments[0], arguments[0]->isPRValue()) &&
      ast.hasSameUnqualifiedType(arguments[1]->getType(), update.type())) {
    update.isFence = true;
    wrappers.insert(call.callee->getDefinition());
    const Value expected = evaluate(*arguments[1]);
    return swap(expected, evaluate(*arguments[2]));
  }
  if (!call.callee || !(call.callee->getBuiltinID() || isLibrary(*call.callee)))
    return {};
  const StringRef name =
      call.callee->getIdentifier() ? call.callee->getName() : "";
  const bool givesTruth = name.starts_with("__sync_bool_compare_and_swap");
  if ((givesTruth || name.starts_with("__sync_val_compare_and_swap")) &&
      setElement(*arguments[0], true)) {
    update.isFence = true;
    const Value expected = evaluate(*arguments[1]),
                outcome = swap(expected, evaluate(*arguments[2]));
    return givesTruth || outcome.kind != Kind::Truth ? outcome
           : outcome.truth                           ? expected
                           : Value{Kind::Seen, readings};
  }
  if (name == "bit_cast" && arguments.size() == 1) {
    const Value value = evaluate(*arguments[0]);
    return value.kind == Kind::Operand ? Value() : value;
  }
  if (name == "memcpy" || name == "__builtin_memcpy") {
    const VarDecl *to = holderOf(*arguments[0], true);
    const std::optional<llvm::APSInt> bytes =
        arguments[2]->getIntegerConstantExpr(ast);
    return to && hasElementSize(to->getType()) && bytes &&
                   *bytes == ast.getTypeSizeInChars(to->getType()).getQuantity()
               ? assign(to, pointee(*arguments[1]))
               : Value();
  }

  const Expr *object =
      call.object ? call.object->IgnoreParenImpCasts() : nullptr;
  const bool isPointer = object && object->getType()->isPointerType(),
             swapsHere = name.starts_with("compare_exchange_");
  if (!object || (isPointer && isa<CXXOperatorCallExpr>(object)) ||
      !(swapsHere || name == "load" || isa<CXXConversionDecl>(call.callee)) ||
      !(isLibraryClass(isPointer ? object->getType()->getPointeeType()
                                 : object->getType(),
                       "std::atomic")
            ? setElement(*object, isPointer)
            : evaluate(*object).kind == Kind::Reference))
    return {};
  update.isFence |= arguments.empty();
  for (const Expr *order : arguments.drop_front(swapsHere ? 2 : 0))
    update.isFence |= !isRelaxed(*order);
  return swapsHere ? swapThrough(arguments[0], evaluate(*arguments[1]))
                   : Value{Kind::Seen, ++readings};
}

} // namespace ie

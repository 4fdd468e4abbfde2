#include "analysis/Update.h"
#include "analysis/Library.h"
#include "analysis/Place.h"
#include "frontend/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace ie {
namespace {

/// A built-in or overloaded binary operator.
struct Binary {
  OverloadedOperatorKind op = OO_None;
  const Expr *left = nullptr, *right = nullptr;
};

Binary asBinary(const Expr &expr) {
  if (const auto *binary = dyn_cast<BinaryOperator>(&expr))
    return {BinaryOperator::getOverloadedOperator(binary->getOpcode()),
            binary->getLHS(), binary->getRHS()};
  const auto *call = dyn_cast<CXXOperatorCallExpr>(&expr);
  if (call && call->getNumArgs() == 2 && call->getDirectCallee() &&
      isLibrary(*call->getDirectCallee()) && isComplex(call->getType()))
    return {call->getOperator(), call->getArg(0), call->getArg(1)};
  return {};
}

const Stmt &unbraced(const Stmt &stmt) {
  const auto *block = dyn_cast<CompoundStmt>(&stmt);
  return block && block->size() == 1 ? unbraced(*block->body_front()) : stmt;
}

class Matcher {
public:
  Matcher(const Stmt &statement, const ASTContext &ast) : ast(ast) {
    update.statement = &statement;
  }

  std::optional<Update> match() {
    if (const auto *branch = dyn_cast<IfStmt>(update.statement))
      return matchIf(*branch) ? std::optional(update) : std::nullopt;
    const auto *expr = dyn_cast<Expr>(update.statement);
    return expr && matchExpression(spelled(*expr)) ? std::optional(update)
                                                   : std::nullopt;
  }

private:
  bool isElement(const Expr &expr) const {
    return isSameExpression(expr, *update.element, ast);
  }

  bool add(std::optional<Operator> op, const Expr *operand) {
    if (op)
      update.terms.push_back({*op, operand});
    return op.has_value();
  }

  bool matchExpression(const Expr &expr) {
    if (const auto *unary = dyn_cast<UnaryOperator>(&expr)) {
      update.element = unary->getSubExpr();
      return unary->isIncrementDecrementOp() &&
             add(unary->isIncrementOp() ? Operator::Add : Operator::Sub,
                 nullptr);
    }
    const Binary binary = asBinary(expr);
    update.element = binary.left;
    if (binary.op != OO_Equal)
      return CXXOperatorCallExpr::isAssignmentOp(binary.op) &&
             add(operatorOf(binary.op), binary.right);
    update.repeated.push_back(update.element);
    const Expr &value = spelled(*binary.right);
    return matchChain(value) || matchChoice(value) || matchCall(value);
  }

  /// `x op a op b` and `a op x`.
  bool matchChain(const Expr &value) {
    const Binary binary = asBinary(value);
    const std::optional<Operator> op = operatorOf(binary.op);
    if (!op || CXXOperatorCallExpr::isAssignmentOp(binary.op))
      return false;
    if (isElement(*binary.left))
      return add(op, binary.right);
    if (*op != Operator::Sub && isElement(*binary.right))
      return add(op, binary.left);
    if (matchChain(spelled(*binary.left)) &&
        familyOf(update.terms.front().op) == familyOf(*op))
      return add(op, binary.right);
    update.terms.clear();
    return false;
  }

  /// The element becomes `operand` if `condition` is `replacesIf`.
  bool matchComparison(const Expr &condition, const Expr &operand,
                       bool replacesIf) {
    Binary test = asBinary(spelled(condition));
    const bool isStrict = test.op == OO_Less || test.op == OO_Greater;
    if (!isStrict && test.op != OO_LessEqual && test.op != OO_GreaterEqual)
      return false;
    if (test.op == OO_Greater || test.op == OO_GreaterEqual)
      std::swap(test.left, test.right);
    const bool operandIsLess = isElement(*test.right);
    if (!isElement(operandIsLess ? *test.right : *test.left) ||
        !isSameExpression(operandIsLess ? *test.left : *test.right, operand,
                          ast))
      return false;
    // On a tie, the two zeros of a real would tell these forms apart.
    if (!isStrict && !update.type()->isIntegerType())
      return false;
    update.repeated.push_back(&operand);
    return addExtreme(operandIsLess == replacesIf, !replacesIf, operand);
  }

  bool addExtreme(bool isMinimum, bool takesLatest, const Expr &operand) {
    if (takesLatest && !update.type()->isIntegerType())
      return add(isMinimum ? Operator::MinLatest : Operator::MaxLatest,
                 &operand);
    return add(isMinimum ? Operator::Min : Operator::Max, &operand);
  }

  bool matchIf(const IfStmt &branch) {
    const auto *then = dyn_cast<Expr>(&unbraced(*branch.getThen()));
    const Binary assignment = then ? asBinary(spelled(*then)) : Binary();
    if (assignment.op != OO_Equal || branch.getElse() || branch.getInit() ||
        branch.getConditionVariable())
      return false;
    update.element = assignment.left;
    update.repeated.push_back(update.element);
    return matchComparison(*branch.getCond(), *assignment.right, true);
  }

  bool matchChoice(const Expr &value) {
    const auto *choice = dyn_cast<ConditionalOperator>(&value);
    if (choice && isElement(*choice->getFalseExpr()))
      return matchComparison(*choice->getCond(), *choice->getTrueExpr(), true);
    return choice && isElement(*choice->getTrueExpr()) &&
           matchComparison(*choice->getCond(), *choice->getFalseExpr(), false);
  }

  bool matchCall(const Expr &value) {
    const std::optional<CallParts> call = asCall(value);
    const Behaviour behaviour =
        call && call->callee ? behaviourOf(*call->callee) : Behaviour::Unknown;
    const bool picks =
        behaviour == Behaviour::Minimum || behaviour == Behaviour::Maximum;
    if (!picks && behaviour != Behaviour::RealMinimum &&
        behaviour != Behaviour::RealMaximum)
      return false;
    const bool elementIsFirst = isElement(*call->arguments[0]);
    if (!elementIsFirst && !isElement(*call->arguments[1]))
      return false;
    const Expr &operand = *call->arguments[elementIsFirst ? 1 : 0];
    const QualType type = call->callee->getReturnType().getNonReferenceType();
    if (!ast.hasSameUnqualifiedType(type, update.type()) &&
        (picks || !type->isSpecificBuiltinType(BuiltinType::Double)))
      return false;
    if (picks)
      return addExtreme(behaviour == Behaviour::Minimum, !elementIsFirst,
                        operand);
    return add(behaviour == Behaviour::RealMinimum ? Operator::FMin
                                                   : Operator::FMax,
               &operand);
  }

  const ASTContext &ast;
  Update update;
};

} // namespace

std::optional<Operator> operatorNamed(StringRef name) {
  return llvm::StringSwitch<std::optional<Operator>>(name)
      .Cases("+", "add", "++", Operator::Add)
      .Cases("-", "sub", "--", Operator::Sub)
      .Case("*", Operator::Mul)
      .Cases("&", "and", Operator::And)
      .Cases("|", "or", Operator::Or)
      .Cases("^", "xor", Operator::Xor)
      .Default(std::nullopt);
}

std::optional<Operator> operatorOf(OverloadedOperatorKind op) {
  return op == OO_None
             ? std::nullopt
             : operatorNamed(StringRef(getOperatorSpelling(op)).rtrim('='));
}

StringRef nameOf(Operator op) {
  constexpr StringRef names[] = {"ADD",        "SUB",        "MUL",  "AND",
                                 "OR",         "XOR",        "MIN",  "MAX",
                                 "MIN_LATEST", "MAX_LATEST", "FMIN", "FMAX"};
  return names[size_t(op)];
}

bool isSameExpression(const Expr &a, const Expr &b, const ASTContext &ast) {
  const auto profileOf = [&](const Expr &expr) {
    llvm::FoldingSetNodeID profile;
    spelled(expr).Profile(profile, ast, /*Canonical=*/true);
    // Clang's leaves out which of two like bases a member is in.
    forEachDescendant(spelled(expr), [&](const Stmt &stmt) {
      if (const auto *conversion = dyn_cast<CastExpr>(&stmt))
        for (const CXXBaseSpecifier *base : conversion->path())
          profile.AddPointer(base);
    });
    return profile;
  };
  return profileOf(a) == profileOf(b);
}

bool isComplex(QualType type) {
  return type->isAnyComplexType() || isLibraryClass(type, "std::complex");
}

std::optional<Update> matchUpdate(const Stmt &statement,
                                  const ASTContext &ast) {
  return Matcher(statement, ast).match();
}

} // namespace ie

#include "accesses/scatter/spellings/SwapWrapper.h"
#include "analysis/Address.h"
#include "analysis/Library.h"
#include "analysis/Variables.h"
#include "frontend/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace ie {
namespace {

/// What `code` returns, if it first does nothing but test constants.
const Expr *resultOf(const Stmt *code, const ASTContext &ast) {
  if (const auto *block = dyn_cast_or_null<CompoundStmt>(code))
    return resultOf(block->body_front(), ast);
  if (const auto *exit = dyn_cast_or_null<ReturnStmt>(code))
    return exit->getRetValue();
  const auto *branch = dyn_cast_or_null<IfStmt>(code);
  const std::optional<llvm::APSInt> test =
      branch && branch->getCond() && !branch->getInit() &&
              !branch->getConditionVariable()
          ? branch->getCond()->getIntegerConstantExpr(ast)
          : std::nullopt;
  return test ? resultOf(test->isZero() ? branch->getElse() : branch->getThen(),
                         ast)
              : nullptr;
}

/// The variable whose bits, all and unconverted, `expr` has or points to.
const VarDecl *bitsOf(const Expr &spelling, uint64_t size,
                      const ASTContext &ast) {
  const Expr &expr = bare(spelling);
  const QualType type = expr.getType()->isPointerType()
                            ? expr.getType()->getPointeeType()
                            : expr.getType();
  if (!type->isArithmeticType() || ast.getTypeSize(type) != size)
    return nullptr;
  const auto *cast = dyn_cast<CastExpr>(&expr);
  const auto *unary = dyn_cast<UnaryOperator>(&expr);
  if (cast && llvm::is_contained({CK_LValueToRValue, CK_NoOp, CK_BitCast,
                                  CK_LValueBitCast, CK_IntegralCast},
                                 cast->getCastKind()))
    return bitsOf(*cast->getSubExpr(), size, ast);
  if (unary && llvm::is_contained({UO_Deref, UO_AddrOf}, unary->getOpcode()))
    return bitsOf(*unary->getSubExpr(), size, ast);
  return variableNamedBy(&expr);
}

} // namespace

bool wrapsSwap(const FunctionDecl &function) {
  const ASTContext &ast = function.getASTContext();
  const FunctionDecl *definition = function.getDefinition();
  if (!definition || definition->getNumParams() != 3 ||
      isa<CXXMethodDecl>(definition) || mayBeReplaced(*definition) ||
      !definition->getReturnType()->isIntegerType())
    return false;
  const Expr *result = resultOf(definition->getBody(), ast);
  const auto *call =
      result ? dyn_cast<CallExpr>(result->IgnoreParenImpCasts()) : nullptr;
  const FunctionDecl *builtin = call ? call->getDirectCallee() : nullptr;
  const QualType element =
      definition->getParamDecl(0)->getType()->getPointeeType();
  if (!builtin || !builtin->getBuiltinID() || call->getNumArgs() != 3 ||
      !builtin->getName().starts_with("__sync_bool_compare_and_swap") ||
      element.isNull() || !element->isArithmeticType())
    return false;
  return llvm::all_of(llvm::seq(3U), [&](unsigned position) {
    const ParmVarDecl *parameter = definition->getParamDecl(position);
    return bitsOf(*call->getArg(position), ast.getTypeSize(element), ast) ==
               parameter &&
           (!position ||
            ast.hasSameUnqualifiedType(
                parameter->getType().getNonReferenceType(), element));
  });
}

} // namespace ie

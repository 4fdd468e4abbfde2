#include "remote/Units.h"
#include "analysis/Variables.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "remote/Calls.h"
#include "summary/Names.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ie {
namespace {

std::optional<int64_t> unitOf(const CallExpr &creation,
                              const FunctionDecl &function) {
  const Expr *given = creation.getArg(
      creation.getDirectCallee()->getName() == "MPI_Win_create" ? 2 : 1);
  const VarDecl *variable = variableNamedBy(given->IgnoreParenImpCasts());
  if (variable && isLocalTo(*variable, function) && variable->hasInit() &&
      !isa<ParmVarDecl>(variable)) {
    const Variables all(*function.getBody());
    const VariableUses &known = all.of(*variable);
    if (known.values.size() == 1 && known.steps.empty() && !known.escapes())
      given = known.values.front();
  }
  Expr::EvalResult value;
  if (!given->EvaluateAsInt(value, function.getASTContext()))
    return std::nullopt;
  return value.Val.getInt().getExtValue();
}

} // namespace

void DisplacementUnits::survey() {
  std::set<std::optional<int64_t>> all;
  for (const FunctionDecl *function : definedFunctions(unit.ast)) {
    if (function->isDependentContext() || isLibraryFunction(*function))
      continue;
    forEachLibraryCall(*function->getBody(),
                       [&](const CallExpr &call, const LibraryCall &known) {
                         if (known.role == LibraryCall::Role::Creates)
                           all.insert(unitOf(call, *function));
                       });
    const auto noteCalls = [&](const Stmt &code, const Stmt *instead) {
      forEachDescendant(code, [&](const Stmt &stmt) {
        if (const auto call = asCall(stmt); call && call->callee)
          callsOf.insert({call->callee->getCanonicalDecl(),
                          {instead ? instead : &stmt, function}});
      });
    };
    noteCalls(*function->getBody(), nullptr);
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
      for (const CXXCtorInitializer *initializer : constructor->inits())
        noteCalls(*initializer->getInit(), function->getBody());
  }
  allAgree = all.size() == 1;
}

bool DisplacementUnits::isAlwaysReached(const Stmt &call,
                                        const FunctionDecl &function,
                                        unsigned depth) {
  const auto isCall = [&](const Stmt &stmt) { return &stmt == &call; };
  bool isPassed = false, mayBeSkipped = false;
  forEachDescendant(*function.getBody(), [&](const Stmt &stmt) {
    const auto *binary = dyn_cast<BinaryOperator>(&stmt);
    const auto *branch = dyn_cast<IfStmt>(&stmt);
    const bool branches = branch || (binary && binary->isLogicalOp()) ||
                          isa<SwitchStmt, AbstractConditionalOperator>(stmt);
    // A test of the call's own status is no branch around it.
    mayBeSkipped |=
        !isPassed && ((isa<ReturnStmt, GotoStmt>(stmt) &&
                       !anyIn(stmt, isCall) && !function.isMain()) ||
                      (branches && anyIn(stmt, isCall) &&
                       !(branch && anyIn(*branch->getCond(), isCall))));
    isPassed |= isCall(stmt);
  });
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  constexpr unsigned deepest = 8;
  return !mayBeSkipped && !(method && method->isVirtual()) && depth < deepest &&
         llvm::all_of(
             llvm::make_second_range(llvm::make_range(
                 callsOf.equal_range(function.getCanonicalDecl()))),
             [&](const Call &caller) {
               return isAlwaysReached(*caller.first, *caller.second, depth + 1);
             }) &&
         (callsOf.count(function.getCanonicalDecl()) ||
          !function.isReferenced() || function.isMain());
}

bool DisplacementUnits::isSameForAll(const CallExpr &creation,
                                     const FunctionDecl &function) {
  if (!std::exchange(isSurveyed, true))
    survey();
  return unitOf(creation, function) &&
         (allAgree || isAlwaysReached(creation, function));
}

} // namespace ie

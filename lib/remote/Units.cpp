#include "remote/Units.h"
#include "analysis/Address.h"
#include "analysis/Variables.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "remote/Calls.h"
#include "summary/CallSites.h"
#include "summary/Names.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace ie {
namespace {

constexpr unsigned deepest = 8;

/// Also by the profiling names, and with large counts.
bool createsWindow(const FunctionDecl &callee) {
  StringRef name = callee.getName();
  name.consume_front("P");
  name.consume_back("_c");
  return name == "MPI_Win_create" || name == "MPI_Win_allocate";
}

const Expr &unitGivenBy(const CallExpr &creation) {
  return *creation.getArg(
      creation.getDirectCallee()->getName().contains("create") ? 2 : 1);
}

/// What MPI_Type_size stores in `variable`, if nothing else has its address.
std::optional<int64_t> sizeStoredIn(const VarDecl &variable,
                                    const FunctionDecl &function,
                                    const Unit &unit) {
  std::optional<int64_t> size;
  forEachLibraryCall(
      *function.getBody(), [&](const CallExpr &call, const LibraryCall &) {
        if (call.getDirectCallee()->getName() != "MPI_Type_size")
          return;
        const Step result = stepOf(spelled(*call.getArg(1)));
        const ASTContext &ast = unit.ast;
        const QualType type =
            llvm::StringSwitch<QualType>(
                Lexer::getSourceText(CharSourceRange::getTokenRange(
                                         call.getArg(0)->getSourceRange()),
                                     unit.sources(), ast.getLangOpts()))
                .Cases("MPI_INT", "MPI_UNSIGNED", ast.IntTy)
                .Cases("MPI_LONG", "MPI_UNSIGNED_LONG", ast.LongTy)
                .Cases("MPI_LONG_LONG", "MPI_INT64_T", "MPI_UINT64_T",
                       ast.LongLongTy)
                .Case("MPI_FLOAT", ast.FloatTy)
                .Case("MPI_DOUBLE", ast.DoubleTy)
                .Default({});
        if (!type.isNull() && result.kind == Step::Kind::AddressOf &&
            variableNamedBy(result.base) == &variable)
          size = ast.getTypeSizeInChars(type).getQuantity();
      });
  return size;
}

} // namespace

DisplacementUnits::DisplacementUnits(const Unit &unit) : unit(unit) {
  std::vector<Call> creations;
  for (const FunctionDecl *function : unit.functions()) {
    if (function->isDependentContext())
      continue;
    hasMain |= function->isMain();
    const auto noteCalls = [&](const Stmt &code, const Stmt *instead) {
      forEachDescendant(code, [&](const Stmt &stmt) {
        const std::optional<CallParts> call = asCall(stmt);
        if (!call || !call->callee)
          return;
        if (asLibraryCall(*call->callee) && createsWindow(*call->callee))
          creations.push_back({&stmt, function, {}});
        else if (!isLibraryFunction(*call->callee))
          callsOf.insert(
              {call->callee->getCanonicalDecl(),
               {instead ? instead : &stmt, function, call->arguments}});
      });
    };
    noteCalls(*function->getBody(), nullptr);
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
      for (const CXXCtorInitializer *initializer : constructor->inits())
        noteCalls(*initializer->getInit(), function->getBody());
  }
  if (creations.empty())
    return;
  const auto noteAddresses = [&](const CallSites &sites) {
    for (const FunctionDecl *taken : sites.addressTaken)
      addressTaken.insert(taken->getCanonicalDecl());
  };
  for (const FunctionDecl *function : unit.functions())
    if (!function->isDependentContext() && !isLibraryFunction(*function))
      noteAddresses(findCallSites(*function));
  const CallSites startup =
      findStartupCallSites(*unit.ast.getTranslationUnitDecl());
  noteAddresses(startup);
  // Their arguments are not followed.
  for (const CallSites::Site &site : startup.calls)
    if (site.callee.function)
      addressTaken.insert(site.callee.function->getCanonicalDecl());
  for (const Call &creation : creations)
    if (!addValues(unitGivenBy(*cast<CallExpr>(creation.stmt)),
                   *creation.caller, constants))
      constants.insert(0);
}

bool DisplacementUnits::allCallsOf(
    const FunctionDecl &function,
    llvm::function_ref<bool(const Call &)> test) const {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  // It is assumed that no other unit has the one with `main` create its
  // windows.
  return !(method && method->isVirtual()) &&
         !addressTaken.count(function.getCanonicalDecl()) &&
         (hasMain || !function.isExternallyVisible()) &&
         llvm::all_of(llvm::make_second_range(llvm::make_range(
                          callsOf.equal_range(function.getCanonicalDecl()))),
                      test);
}

bool DisplacementUnits::addValues(const Expr &expr,
                                  const FunctionDecl &function,
                                  std::set<int64_t> &values,
                                  unsigned depth) const {
  if (Expr::EvalResult value; expr.EvaluateAsInt(value, unit.ast)) {
    values.insert(value.Val.getInt().getExtValue());
    return true;
  }
  const VarDecl *variable = variableNamedBy(expr.IgnoreParenImpCasts());
  if (!variable || !isLocalTo(*variable, function) || depth > deepest ||
      !variable->getType()->isIntegerType())
    return false;
  const Variables all(*function.getBody());
  const VariableUses &known = all.of(*variable);
  if (const auto *parameter = dyn_cast<ParmVarDecl>(variable))
    return !known.changes() && !known.escapes() &&
           allCallsOf(function, [&](const Call &call) {
             const unsigned index = parameter->getFunctionScopeIndex();
             return index < call.arguments.size() &&
                    addValues(*call.arguments[index], *call.caller, values,
                              depth + 1);
           });
  if (!known.steps.empty())
    return false;
  if (!known.escapes())
    return known.values.size() == 1 &&
           addValues(*known.values.front(), function, values, depth + 1);
  const std::optional<int64_t> size = sizeStoredIn(*variable, function, unit);
  if (size)
    values.insert(*size);
  return size && known.otherUses == 1 && known.values.empty();
}

bool DisplacementUnits::isAlwaysReached(const Stmt &call,
                                        const FunctionDecl &function,
                                        unsigned depth) const {
  const auto isCall = [&](const Stmt &stmt) { return &stmt == &call; };
  bool isPassed = false, mayBeSkipped = false;
  forEachDescendant(*function.getBody(), [&](const Stmt &stmt) {
    const auto *binary = dyn_cast<BinaryOperator>(&stmt);
    const auto *branch = dyn_cast<IfStmt>(&stmt);
    const bool branches =
        (binary && binary->isLogicalOp()) ||
        isa<IfStmt, SwitchStmt, AbstractConditionalOperator, ForStmt, WhileStmt,
            DoStmt, CXXForRangeStmt, CXXCatchStmt>(stmt);
    const bool leaves = isa<ReturnStmt, GotoStmt>(stmt) && !anyIn(stmt, isCall);
    mayBeSkipped |=
        !isPassed &&
        (leaves || (branches && anyIn(stmt, isCall) &&
                    !(branch && anyIn(*branch->getCond(), isCall))));
    isPassed |= isCall(stmt);
  });
  return !mayBeSkipped && depth <= deepest &&
         allCallsOf(function, [&](const Call &caller) {
           return isAlwaysReached(*caller.stmt, *caller.caller, depth + 1);
         });
}

bool DisplacementUnits::isSameForAll(const CallExpr &creation,
                                     const FunctionDecl &function) const {
  std::set<int64_t> values;
  return common() || (addValues(unitGivenBy(creation), function, values) &&
                      isAlwaysReached(creation, function));
}

} // namespace ie

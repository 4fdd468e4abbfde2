#include "remote/Polling.h"
#include "analysis/Variables.h"
#include "frontend/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace ie {
namespace {

using VariableSet = llvm::SetVector<const VarDecl *>;

void addNamedIn(const Stmt &code, VariableSet &variables) {
  uses(code, [&](const VarDecl &variable) {
    variables.insert(&variable);
    return false;
  });
}

/// Leaves out `i` of `i % n` and `i & mask`, which comes round again.
void addUnlessCyclic(const Stmt &code, VariableSet &variables) {
  const auto *binary = dyn_cast<BinaryOperator>(&code);
  if (binary && llvm::is_contained({BO_Rem, BO_And}, binary->getOpcode()) &&
      variableNamedBy(binary->getLHS()->IgnoreParenImpCasts()))
    return;
  if (isa<DeclRefExpr>(code))
    addNamedIn(code, variables);
  forEachChild(code,
               [&](const Stmt &child) { addUnlessCyclic(child, variables); });
}

/// The variable that this node assigns or steps, if there is one.
const VarDecl *changedBy(const Stmt &stmt) {
  if (const auto *binary = dyn_cast<BinaryOperator>(&stmt))
    return binary->isAssignmentOp() ? variableNamedBy(binary->getLHS())
                                    : nullptr;
  if (const auto *unary = dyn_cast<UnaryOperator>(&stmt))
    return unary->isIncrementDecrementOp()
               ? variableNamedBy(unary->getSubExpr())
               : nullptr;
  // An iterator that moves, or a queue that is popped.
  const std::optional<CallParts> call = asCall(stmt);
  const auto *method =
      call ? dyn_cast_or_null<CXXMethodDecl>(call->callee) : nullptr;
  return method && call->object && !method->isConst() &&
                 (method->getReturnType()->isVoidType() ||
                  llvm::is_contained({OO_PlusPlus, OO_MinusMinus, OO_PlusEqual,
                                      OO_MinusEqual, OO_Equal},
                                     method->getOverloadedOperator()))
             ? variableNamedBy(call->object)
             : nullptr;
}

bool changesAny(const Stmt &code, const VariableSet &variables) {
  return anyIn(code, [&](const Stmt &stmt) {
    return variables.contains(changedBy(stmt));
  });
}

/// True if each way through `stmt` changes one of them, or leaves the loop.
bool alwaysMoves(const Stmt *stmt, const VariableSet &variables) {
  if (!stmt)
    return false;
  if (isa<Expr, DeclStmt>(stmt))
    return changesAny(*stmt, variables);
  if (const auto *branch = dyn_cast<IfStmt>(stmt))
    return alwaysMoves(branch->getCond(), variables) ||
           (alwaysMoves(branch->getThen(), variables) &&
            alwaysMoves(branch->getElse(), variables));
  if (const auto *block = dyn_cast<CompoundStmt>(stmt))
    for (const Stmt *next : block->body()) {
      if (alwaysMoves(next, variables))
        return true;
      if (holds<ContinueStmt>(*next))
        break;
    }
  return isa<BreakStmt, ReturnStmt>(stmt);
}

struct Parts {
  const Stmt *condition, *step, *body;
};
Parts partsOf(const Stmt &loop) {
  if (const auto *plain = dyn_cast<ForStmt>(&loop))
    return {plain->getCond(), plain->getInc(), plain->getBody()};
  if (const auto *range = dyn_cast<CXXForRangeStmt>(&loop))
    return {range->getCond(), range->getInc(), range->getBody()};
  if (const auto *first = dyn_cast<WhileStmt>(&loop))
    return {first->getCond(), nullptr, first->getBody()};
  return {cast<DoStmt>(loop).getCond(), nullptr, cast<DoStmt>(loop).getBody()};
}

/// Adds the variables that the loop computes these from.
void addSources(VariableSet &variables, const Variables &changes) {
  for (size_t i = 0; i < variables.size(); ++i) {
    const VariableUses &known = changes.of(*variables[i]);
    for (const Expr *source :
         llvm::concat<const Expr *const>(known.values, known.steps))
      if (source)
        addNamedIn(*source, variables);
  }
}

bool mayPoll(const Stmt &loop, llvm::function_ref<bool(const Stmt &)> gets) {
  const Parts parts = partsOf(loop);
  const Stmt *const condition = parts.condition, *const step = parts.step,
                    *const body = parts.body;
  VariableSet tested, asked;
  if (condition)
    addNamedIn(*condition, tested);
  VariableSet counters;
  for (const Stmt *header : {step, condition})
    if (header)
      forEachDescendant(*header, [&](const Stmt &stmt) {
        if (tested.contains(changedBy(stmt)) &&
            (header == step || isa<UnaryOperator>(stmt)))
          counters.insert(changedBy(stmt));
      });
  // A counter that the body sets back is a retry.
  if (anyIn(*body, [&](const Stmt &stmt) {
        const auto *unary = dyn_cast<UnaryOperator>(&stmt);
        return unary && unary->isDecrementOp() &&
               counters.contains(changedBy(stmt));
      }))
    return true;
  // A bound may be remote, as the end of a row is.
  const auto isBounded = [&](const Expr &test) {
    const auto *order = dyn_cast<BinaryOperator>(test.IgnoreParenImpCasts());
    return !anyIn(test, gets) || (order && order->isRelationalOp() &&
                                  counters.contains(variableNamedBy(
                                      order->getLHS()->IgnoreParenImpCasts())));
  };
  if (!counters.empty() && isBounded(*cast<Expr>(condition)) &&
      !changesAny(*body, tested) && !jumpsOut(*body, /*isLoopBody=*/true))
    return false;

  // Its end may rest on what it gets, so each iteration must ask for another
  // element, by a variable that also leads to that end.
  forEachDescendant(loop, [&](const Stmt &stmt) {
    const auto *branch = dyn_cast<IfStmt>(&stmt);
    if (branch && jumpsOut(*branch, /*isLoopBody=*/true))
      addNamedIn(*branch->getCond(), tested);
    if (gets(stmt))
      addUnlessCyclic(stmt, asked);
  });
  const Variables changes(loop), inBody(*body);
  addSources(asked, changes);
  addSources(tested, changes);
  VariableSet moving;
  for (const VarDecl *variable : asked)
    if (tested.contains(variable) && !inBody.of(*variable).isDeclared)
      moving.insert(variable);
  // What only receives the answer moves nothing.
  moving.remove_if([&](const VarDecl *variable) {
    return !anyIn(
               loop,
               [&](const Stmt &stmt) { return changedBy(stmt) == variable; }) ||
           (changes.of(*variable).escapes() &&
            variable->getType()->isScalarType() &&
            !counters.contains(variable));
  });
  return !alwaysMoves(condition, moving) && !alwaysMoves(step, moving) &&
         !alwaysMoves(body, moving);
}

} // namespace

bool isLoop(const Stmt &stmt, const ASTContext &ast) {
  bool repeats = true;
  if (const auto *last = dyn_cast<DoStmt>(&stmt))
    return !last->getCond()->EvaluateAsBooleanCondition(repeats, ast) ||
           repeats;
  return isa<ForStmt, CXXForRangeStmt, WhileStmt>(stmt);
}

const Stmt *findPolling(const Stmt &code, const ASTContext &ast,
                        llvm::function_ref<bool(const Stmt &)> gets) {
  const Stmt *found = nullptr;
  llvm::DenseSet<const Stmt *> labels;
  forEachDescendant(code, [&](const Stmt &stmt) {
    if (isa<LabelStmt>(stmt))
      labels.insert(&stmt);
    const auto *jump = dyn_cast<GotoStmt>(&stmt);
    const bool goesBack = jump && labels.contains(jump->getLabel()->getStmt());
    if (!found && (goesBack ? anyIn(code, gets)
                            : isLoop(stmt, ast) && anyIn(stmt, gets) &&
                                  mayPoll(stmt, gets)))
      found = &stmt;
  });
  return found;
}

} // namespace ie

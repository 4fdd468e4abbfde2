// A loop that retries a compare-and-swap: by `__sync`, `__atomic`,
// `std::atomic`, `std::atomic_ref` or `omp atomic compare`.

#include "accesses/scatter/spellings/SwapRun.h"
#include "frontend/Walk.h"

using namespace clang;

namespace ie {
namespace {

/// The statements from a swap's first variable to its loop, and its variables.
constexpr size_t mostStatements = 8, mostVariables = 6;

struct Match {
  Update update;
  std::vector<bool> isPart; ///< Of each statement before the loop.
  std::set<const VarDecl *> declared;
  std::set<const FunctionDecl *> wrappers;
};

int countUses(const Stmt &code, const VarDecl &variable) {
  int count = 0;
  forEachDescendant(code, [&](const Stmt &stmt) {
    count += variableNamedBy(dyn_cast<Expr>(&stmt)) == &variable;
  });
  return count;
}

/// The executor has none of the variables, so nothing else may use one.
bool ownsVariables(const SwapRun &run, ArrayRef<const Stmt *> parts,
                   const Body &body, const Frame &frame) {
  const Variables copied(body.codeOf(frame));
  return run.written.size() <= mostVariables &&
         llvm::all_of(run.written, [&](const VarDecl *variable) {
           int elsewhere = countUses(*frame.function->getBody(), *variable);
           for (const Stmt *part : parts)
             elsewhere -= countUses(*part, *variable);
           return !elsewhere &&
                  !uses(
                      *run.update.element,
                      [&](const VarDecl &used) { return &used == variable; }) &&
                  !uses(
                      *run.update.terms[0].operand,
                      [&](const VarDecl &used) { return &used == variable; }) &&
                  (run.declared.count(variable) ||
                   (!frame.caller && !copied.of(*variable).isDeclared &&
                    body.sharing.isPrivate(*variable) &&
                    !body.loop.directive
                         ->hasClausesOfKind<OMPLastprivateClause>() &&
                    !body.loop.directive
                         ->hasClausesOfKind<OMPReductionClause>()));
         });
}

/// The loop is the last statement. It is an update if, however often the swap
/// fails, the loop ends right after the first success, and each try combines
/// one operand with the very value that it expects.
std::optional<Match> match(ArrayRef<const Stmt *> statements, Body &body,
                           const Frame &frame) {
  std::optional<Match> found;
  // A value goes stale within as many rounds as there are variables to hold it.
  for (unsigned failures = 0; failures <= mostVariables + 1; ++failures) {
    SwapRun run(body.unit.ast, failures, true);
    std::vector<bool> isPart;
    llvm::SmallVector<const Stmt *> parts;
    for (const Stmt *stmt : statements.drop_back()) {
      SwapRun tried = run;
      isPart.push_back(tried.run(*stmt));
      if (isPart.back()) {
        run.run(*stmt);
        parts.push_back(stmt);
      } else if (const auto *other = dyn_cast<DeclStmt>(stmt);
                 other && !parts.empty() && !run.usesReference &&
                 llvm::all_of(other->children(), [&](const Stmt *init) {
                   return isa<Expr>(init) &&
                          isPure(*cast<Expr>(init), frame, body.effects);
                 })) {
        run.forgetResults();
      } else {
        return std::nullopt;
      }
    }
    SwapRun declined(body.unit.ast, 0, false);
    parts.push_back(statements.back());
    if (run.swaps || !run.run(*statements.back()) ||
        run.swaps != failures + 1 || !ownsVariables(run, parts, body, frame) ||
        (run.isConditional &&
         !(llvm::all_of(
               parts, [&](const Stmt *part) { return declined.run(*part); }) &&
           !declined.swaps)))
      return std::nullopt;
    found = {run.update, isPart, run.declared, run.wrappers};
  }
  return found;
}

} // namespace

size_t takeCompareAndSwap(ScatterReader &reader,
                          ArrayRef<const Stmt *> statements,
                          const Frame &frame) {
  const auto before =
      statements.take_front(mostStatements)
          .take_until(llvm::IsaPred<DoStmt, WhileStmt, ForStmt>);
  if (before.size() == statements.size())
    return 0;
  std::optional<Match> found =
      match(statements.take_front(before.size() + 1), reader.body, frame);
  if (!found)
    return 0;
  // A type, as in `decltype(old)`, may name a variable that the executor lacks.
  llvm::SmallVector<const Stmt *> kept(
      statements.drop_front(before.size() + 1));
  kept.append({found->update.element, found->update.terms[0].operand});
  for (const auto &[stmt, isPart] : llvm::zip(before, found->isPart))
    if (!isPart)
      kept.push_back(stmt);
  for (const Stmt *code : kept) {
    const auto tokens = isa<Expr>(code)
                            ? tokensOf(reader.unit, code->getSourceRange())
                            : tokensOf(reader.unit, *code);
    if (!tokens || llvm::any_of(found->declared, [&](const VarDecl *variable) {
          return mentions(reader.unit, *tokens, {variable->getName()});
        }))
      return 0;
  }
  for (const auto &[stmt, isPart] : llvm::zip(before, found->isPart))
    if (isPart)
      reader.needless.push_back({stmt, &frame});
    else
      reader.body.scan(*stmt, frame);
  reader.body.callees.merge(found->wrappers);
  Update &update = found->update;
  update.statement = statements[before.size()];
  update.repeated.append({update.element, update.terms[0].operand});
  reader.addUpdate(update, ScatterReader::Guard::Atomic, frame);
  return before.size() + 1;
}

} // namespace ie

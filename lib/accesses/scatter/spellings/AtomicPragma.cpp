// `omp atomic`.

#include "accesses/scatter/Scatter.h"
#include "frontend/Walk.h"

using namespace clang;

namespace ie {
namespace {

/// True if the function only returns the variable, to a call that drops it.
bool isOnlyReturned(const Expr &name, const Body &body, const Frame &frame) {
  const VarDecl *variable = variableNamedBy(&name);
  if (!variable || !body.dropsResult(frame) ||
      !isLocalTo(*variable, *frame.function) ||
      !variable->getType()->isArithmeticType())
    return false;
  int otherUses = -1;
  forEachDescendant(body.codeOf(frame), [&](const Stmt &stmt) {
    const auto *exit = dyn_cast<ReturnStmt>(&stmt);
    otherUses += variableNamedBy(dyn_cast<Expr>(&stmt)) == variable;
    otherUses -= exit && exit->getRetValue() &&
                 variableNamedBy(&spelled(*exit->getRetValue())) == variable;
  });
  return otherUses == 0;
}

/// The update in an `atomic capture` whose value nothing uses.
std::optional<Update> matchUnusedCapture(const OMPAtomicDirective &atomic,
                                         const Stmt &statement,
                                         const Body &body, const Frame &frame) {
  if (!atomic.getV() || !isOnlyReturned(spelled(*atomic.getV()), body, frame) ||
      !llvm::all_of(
          atomic.clauses(),
          llvm::IsaPred<OMPCaptureClause, OMPRelaxedClause, OMPHintClause>))
    return std::nullopt;
  std::optional<Update> update;
  forEachChild(statement, [&](const Stmt &part) {
    update = update ? update : matchUpdate(part, body.unit.ast);
  });
  if (update) {
    update->statement = &statement;
    update->result = atomic.getV();
    update->repeated.push_back(update->element);
  }
  return update;
}

} // namespace

size_t takeAtomicPragma(ScatterReader &reader,
                        ArrayRef<const Stmt *> statements, const Frame &frame) {
  const auto *atomic = dyn_cast<OMPAtomicDirective>(statements[0]);
  if (!atomic)
    return 0;
  const Stmt *statement = atomic->getRawStmt();
  if (const auto *block = dyn_cast<CompoundStmt>(statement);
      block && block->size() == 1)
    statement = block->body_front();
  const bool isPlain = llvm::all_of(
      atomic->clauses(), llvm::IsaPred<OMPUpdateClause, OMPRelaxedClause,
                                       OMPHintClause, OMPCompareClause>);
  if (const std::optional<Update> update =
          isPlain
              ? matchUpdate(*statement, reader.unit.ast)
              : matchUnusedCapture(*atomic, *statement, reader.body, frame)) {
    reader.pragmas.push_back({atomic, &frame});
    reader.addUpdate(*update, ScatterReader::Guard::Atomic, frame);
    return 1;
  }
  if (llvm::none_of(atomic->clauses(),
                    llvm::IsaPred<OMPReadClause, OMPWriteClause>))
    reader.addObstacle(isPlain ? Reason::UnsupportedUpdate
                               : Reason::ObservedUpdate,
                       *statement, atomic->getX(), &frame);
  else if (atomic->getX() &&
           reader.body.dependenceOf(*atomic->getX(), frame).isIrregular())
    reader.body.nearMiss =
        refusalAt(reader.unit, Reason::Synchronises, *statement);
  reader.body.scanClaimed(*atomic, frame, Body::Claim::Whole);
  return 1;
}

} // namespace ie

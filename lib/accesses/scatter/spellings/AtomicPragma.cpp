// `omp atomic`.

#include "accesses/scatter/Scatter.h"

using namespace clang;

namespace ie {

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
          isPlain ? matchUpdate(*statement, reader.unit.ast) : std::nullopt) {
    reader.pragmas.push_back({atomic, &frame});
    reader.addUpdate(*update, ScatterReader::Guard::Atomic, frame);
    return 1;
  }
  if (llvm::none_of(atomic->clauses(),
                    llvm::IsaPred<OMPReadClause, OMPWriteClause>))
    reader.addObstacle(isPlain ? Reason::UnsupportedUpdate
                               : Reason::ObservedUpdate,
                       *statement, atomic->getX(), &frame);
  reader.body.scanClaimed(*atomic, frame, Body::Claim::Whole);
  return 1;
}

} // namespace ie

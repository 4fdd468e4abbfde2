#include "Pipeline.h"
#include "frontend/Unit.h"
#include "clang/AST/StmtOpenMP.h"

namespace ie {

llvm::Expected<UnitResult> rewriteUnit(const Command &command) {
  UnitResult result;
  llvm::Error error = parse(command, {}, [&](const Unit &unit) {
    for (const Loop &loop : findLoops(unit)) {
      const clang::PresumedLoc at =
          unit.sources().getPresumedLoc(loop.written.directive->getBeginLoc());
      LoopReport &report = result.loops.emplace_back();
      report.position = {at.getFilename(), at.getLine(), at.getColumn()};
      report.function = loop.written.function->getQualifiedNameAsString();
      report.refusal = {Reason::NoIrregularAccess, "", report.position};
    }
  });
  if (error)
    return error;
  return result;
}

} // namespace ie

#include "Pipeline.h"
#include "frontend/Unit.h"
#include "clang/AST/StmtOpenMP.h"

namespace ie {

llvm::Expected<UnitResult> rewriteUnit(const Command &command,
                                       const RewriteOptions &) {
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

llvm::Expected<std::vector<UnitResult>>
rewriteUnits(llvm::ArrayRef<Command> commands, const RewriteOptions &options) {
  std::vector<UnitResult> results;
  for (const Command &command : commands)
    if (llvm::Error error =
            rewriteUnit(command, options).moveInto(results.emplace_back()))
      return error;
  return results;
}

class Program {};

ProgramResult analyseProgram(llvm::ArrayRef<Command>, const ProgramOptions &) {
  return {std::make_shared<Program>(), {}};
}

std::string drawCallGraph(const Program &) { return "digraph calls {}\n"; }

} // namespace ie

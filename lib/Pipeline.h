// The whole rewriter. Each stage is a folder beside this file:
//
//   frontend -> loops -> legality -> summary -> callgraph -> flags -> edits -> verify
//
// No stage writes a file: the tools do.
#ifndef IE_PIPELINE_H
#define IE_PIPELINE_H

#include "frontend/Parse.h"
#include "report/Report.h"

namespace ie {

struct UnitResult {
  std::vector<LoopReport> loops;
  /// Every file with an edit. Empty if the unit is to be compiled as written.
  FileTexts files;
};

/// Rewrites one unit, knowing nothing of the others.
llvm::Expected<UnitResult> rewriteUnit(const Command &command);

} // namespace ie

#endif

// Runs the stages on one unit.
#pragma once

#include "Pipeline.h"
#include "summary/Summary.h"

namespace ie {

/// Takes every loop for a kernel that other units' effects may make legal.
llvm::Expected<Summary> summariseUnit(const Command &command);

struct Rewrite {
  UnitResult result;
  /// By real path, the text that the unit wants of each header that it edits,
  /// or in which it refuses a loop. Empty text means "as written".
  std::map<std::string, std::string> headers;
};

/// Leaves the `frozen` headers as written.
llvm::Expected<Rewrite> rewrite(const Command &command,
                                const RewriteOptions &options,
                                const std::set<std::string> &frozen);

} // namespace ie

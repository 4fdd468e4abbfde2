// What a program wrote to IE_STATS.
#pragma once

#include "llvm/Support/Error.h"
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace ie {

/// One loop in one process.
struct SiteStatistics {
  std::string file; ///< As the compile command spelled it.
  uint64_t line = 0;
  std::string function, strategy, reason;
  uint64_t original = 0, inspector = 0, executor = 0, misses = 0, peakBytes = 0;
  double seconds = 0;
  double savedSeconds = NAN; ///< Where it is unknown.
};

llvm::Expected<std::vector<SiteStatistics>>
parseStatistics(llvm::StringRef text);

} // namespace ie

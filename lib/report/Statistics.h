// What a program wrote to IE_STATS.
#pragma once

#include "llvm/Support/JSON.h"
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

namespace ie {

/// One loop in one process.
struct SiteStatistics {
  std::string file; ///< As the compile command spelled it.
  uint64_t line = 0;
  std::string function, kind, strategy, reason;
  uint64_t original = 0, inspector = 0, executor = 0, misses = 0, peakBytes = 0;
  double seconds = 0;
  double savedSeconds = NAN; ///< Where it is unknown.
};

llvm::Expected<std::vector<SiteStatistics>>
parseStatistics(llvm::StringRef text);
llvm::Expected<std::vector<SiteStatistics>>
readStatistics(llvm::StringRef file);
bool fromJSON(const llvm::json::Value &value, SiteStatistics &site,
              llvm::json::Path path);

} // namespace ie

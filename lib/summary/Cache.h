// Keeps summaries on disk, for the processes of a parallel build to share.
#pragma once

#include "frontend/Parse.h"
#include "summary/Summary.h"
#include "llvm/ADT/StringMap.h"
#include <mutex>

namespace ie {

/// Safe to share between threads that ask for different commands. A directory
/// that cannot be written only costs time.
class SummaryCache {
public:
  using Maker = llvm::function_ref<llvm::Expected<Summary>(const Command &)>;

  /// With an empty `directory` nothing is kept.
  explicit SummaryCache(std::string directory);

  /// The kept summary if its files are unchanged, or else a new one. If another
  /// process is making it, waits for that or, without `mayWait`, returns none.
  std::optional<llvm::Expected<Summary>> get(const Command &command, Maker make,
                                             bool mayWait);

private:
  std::string pathFor(const Command &command) const;
  std::optional<Summary> load(const std::string &path);
  bool isUnchanged(const InputFile &input);

  const std::string directory;
  std::string toolStamp; ///< Another build of ie may summarise differently.
  std::mutex hashesMutex;
  llvm::StringMap<std::optional<uint64_t>> hashes;
};

} // namespace ie

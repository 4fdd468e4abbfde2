// The lines of a unit that the build's own compiler reads.
#pragma once

#include "llvm/ADT/StringMap.h"
#include <map>
#include <set>

namespace ie {

class LiveLines {
public:
  /// `output` is that of `-E -dD -dI`, which ran in `directory`.
  LiveLines(llvm::StringRef output, std::string directory);

  /// One name for a file, however a compiler spells its path.
  const std::string &keyOf(llvm::StringRef path) const;
  /// True if a line between the two gave code, a definition or an `#include`.
  bool hasLineBetween(llvm::StringRef path, unsigned above,
                      unsigned below) const;

  /// The keys of the files that it entered, system headers aside.
  std::set<std::string> userFiles;

private:
  const std::string directory;
  mutable llvm::StringMap<std::string> keys;
  std::map<std::string, std::set<unsigned>> lines;
};

} // namespace ie

// Reads a compilation database.
#pragma once

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace ie {

struct DatabaseEntry {
  std::string directory;              ///< Absolute.
  std::string file;                   ///< Absolute.
  std::vector<std::string> arguments; ///< The compiler comes first.
};

/// `path` as seen from the directory `base`.
std::string absolutePath(llvm::StringRef base, llvm::StringRef path);

/// The entries of `path`, which is `compile_commands.json` or its directory,
/// in their order and without exact repeats. The error for a malformed entry
/// names it. A relative `directory` starts at the database's own.
llvm::Expected<std::vector<DatabaseEntry>> readDatabase(llvm::StringRef path);

} // namespace ie

// Reads a compilation database.
#pragma once

#include "base/Paths.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace ie {

struct DatabaseEntry {
  std::string directory;              ///< Absolute.
  std::string file;                   ///< Absolute.
  std::vector<std::string> arguments; ///< The compiler comes first.
};

/// The entries of `path`, which is `compile_commands.json` or its directory,
/// in their order and without exact repeats. The error for a malformed entry
/// names it. A relative `directory` starts at the database's own.
llvm::Expected<std::vector<DatabaseEntry>> readDatabase(llvm::StringRef path);

} // namespace ie

// ie-rewrite's half of a wrapped compilation: all that needs Clang.
#pragma once

#include "wrap/Installation.h"
#include "llvm/Support/Error.h"

namespace ie {

/// Where the summaries of a database's units are kept between runs.
std::string cacheDirectoryOf(llvm::StringRef database);

/// Rewrites the sources of `command` into `directory`, which is laid out as
/// wrap/Mirror.h says. Prints a line for each that stays as written.
llvm::Error stage(const std::string &directory, const Words &command,
                  const Installation &installation);

} // namespace ie

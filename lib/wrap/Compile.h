// What ie-wrap does with a command. There is one way out of every difficulty:
// run the user's command as written.
#pragma once

#include "wrap/Installation.h"

namespace ie {

/// Ends this process as the compiler would have ended.
[[noreturn]] void wrapCompiler(const Words &command,
                               const Installation &installation);

/// The one line that tells the user so. `why` may be several diagnostics.
std::string asWrittenNote(llvm::StringRef source, llvm::StringRef why);

} // namespace ie

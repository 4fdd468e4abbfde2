// One command with one output, whose sources may need rewriting. There is one
// way out of every difficulty: run the user's command as written.
#pragma once

#include "wrap/Installation.h"
#include "wrap/Process.h"

namespace ie {

/// `runtime` has the options that link it, if the command links. An `obstacle`
/// is a reason to compile as written.
Exit compile(const Invocation &invocation, const Installation &installation,
             const Words &runtime, const std::string &obstacle);

/// The line of `diagnostics` that best says what went wrong.
std::string firstError(llvm::StringRef diagnostics);
/// The one line that tells the user so. `why` may be several diagnostics.
std::string asWrittenNote(llvm::StringRef source, llvm::StringRef why);

} // namespace ie

// Which compiler a command means, and which machine it compiles for.
#pragma once

#include "command/Invocation.h"

namespace ie {

/// What a link to ie-wrap runs: NAME for `ie-NAME` or for `NAME`. Empty for
/// ie-wrap itself.
std::string compilerNamedBy(llvm::StringRef link);

/// True for a compiler's archiver or dependency scanner, which CMake runs with
/// the compiler's prefix. The command is then that of the real tool.
bool findCompanion(Words &command);

/// True if ie-wrap is already at work further up, as when the compiler is a
/// script that calls it. Otherwise tells what this process runs that it is.
bool enterWrapper(Words &command);

/// Why the runtime does not suit the command's code; empty if it does.
std::string whyForeign(const Invocation &invocation);

} // namespace ie

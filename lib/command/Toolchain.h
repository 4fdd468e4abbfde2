// From a build's compile command to the one that Clang parses. The build's
// compiler is asked what it adds by itself: mpicxx hides include directories
// and macros, and each compiler has its own library and default standard.
#pragma once

#include "command/Command.h"
#include "command/Invocation.h"

namespace ie {

/// What a command prints, or nothing if it fails.
std::string outputOf(const Words &command, bool withErrors);

bool isGcc(const Invocation &invocation);

/// `source` is one of the invocation's. Safe to call from several threads; a
/// compiler is asked once for each set of options. If it does not answer,
/// Clang's own defaults stand.
Command commandFor(const Invocation &invocation, const Argument &source);

} // namespace ie

// What ie-wrap does with a command.
#pragma once

#include "wrap/Installation.h"

namespace ie {

/// Ends this process as the compiler would have ended.
[[noreturn]] void wrapCompiler(Words command, const Installation &installation);

} // namespace ie

// The options of GCC's and Clang's drivers, as far as ie must know them.
#pragma once

#include "command/Invocation.h"

namespace ie {

/// Takes one option, with its value, from the front of `rest`. An alias comes
/// back in the spelling that both compilers share.
Argument takeOption(llvm::ArrayRef<const char *> &rest);

} // namespace ie

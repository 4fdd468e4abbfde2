// Turns a compile command into a Unit.
#pragma once

#include "command/Command.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace ie {

struct Unit;

/// Calls `use` once, unless the unit has errors: the Error then holds Clang's
/// diagnostics. Prints nothing. `overlay` replaces files on disk.
llvm::Error parse(const Command &command, const FileTexts &overlay,
                  llvm::function_ref<void(const Unit &)> use);

} // namespace ie

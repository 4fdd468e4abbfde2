// Checks rewritten text by parsing it again. It knows the shapes that generated
// code has, and shares nothing with the stages that wrote it.
#pragma once

#include "frontend/Parse.h"
#include "llvm/ADT/ArrayRef.h"
#include <set>

namespace ie {

/// A token of the user's files, after macro expansion.
struct Word {
  uint64_t hash; ///< Of its spelling.
  unsigned line;
};

/// The program as the user wrote it.
std::vector<Word> transcribe(const Unit &unit, const FileTexts &edited);

/// Succeeds if the command, with `files` in place, compiles and:
///  - each flag is set by a guard that unsets it on every way out;
///  - each flag's funcID is checked by a loop, or is one of `checkedElsewhere`;
///  - each run of a loop that is begun is ended;
///  - without its guards and executors, the text is `original` again, so every
///    fallback is the original loop.
/// The command must find the runtime's headers as system headers.
llvm::Error verify(const Command &command, const FileTexts &files,
                   llvm::ArrayRef<Word> original,
                   const std::set<uint64_t> &checkedElsewhere);

} // namespace ie

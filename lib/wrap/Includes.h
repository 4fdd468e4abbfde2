// A look at a source and the user's headers that costs far less than
// preprocessing. It follows every #include, whatever #if surrounds it.
#pragma once

#include "command/Invocation.h"

namespace ie {

struct UserFiles {
  /// Absolute, through the links and `..` that the compiler will take.
  std::vector<std::string> paths;
  /// False only if none of the files can hold an OpenMP loop of any form.
  bool mayHoldLoop = false;
  /// Likewise for one-sided calls of MPI and OpenSHMEM.
  bool mayCallRemotely = false;
};

UserFiles scanUserFiles(const Invocation &invocation, llvm::StringRef source);

/// Puts `root` before each absolute name in an #include, as a unity build has.
std::string withAbsoluteIncludesUnder(llvm::StringRef root,
                                      llvm::StringRef text);

/// True if the source may include a parallel region from a library directory.
bool mayUseLibraryLoop(const Invocation &invocation, const Argument &source);

} // namespace ie

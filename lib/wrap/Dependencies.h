// The dependency file of a rewritten unit. The plain compiler writes it, so it
// is exact.
#pragma once

#include "command/Invocation.h"

namespace ie {

/// The quickest command that writes it.
Words commandForDependencies(const Invocation &invocation);

/// Makes its target depend on `paths` too, one a line. False if that fails.
bool addDependencies(const Invocation &invocation, llvm::StringRef paths);

} // namespace ie

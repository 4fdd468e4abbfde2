// The allow-list of compiler options.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include <string>

namespace ie {

/// The first option under which an executor is not known to be right; empty if
/// there is none.
std::string findUnknownOption(llvm::ArrayRef<std::string> flags);

} // namespace ie

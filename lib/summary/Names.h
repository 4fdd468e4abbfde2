// Names for functions and places that hold in every unit.
#pragma once

#include "summary/Summary.h"
#include "text/Text.h"
namespace ie {

/// The hash of the function's USR: the same wherever the program is built.
uint64_t funcIDOf(const clang::FunctionDecl &function);

/// Unlike a funcID, differs between the units that have an internal function.
FunctionKey keyOf(const Unit &unit, const clang::FunctionDecl &function);

/// Absolute, and without symbolic links.
llvm::StringRef realPathOf(const Unit &unit, clang::FileID file);

/// The file and offset at which `location` is expanded.
std::string siteOf(const Unit &unit, clang::SourceLocation location);

/// True if the function is defined in a system header, or only declared there.
bool isLibraryFunction(const clang::FunctionDecl &function);

} // namespace ie

// What lets Clang read a command, and text, that were meant for GCC.
#pragma once

#include "frontend/Parse.h"

namespace ie {

/// The command's options that can change what a source means. Clang's
/// complaints about those it does not know are to be ignored.
std::vector<std::string> optionsForClang(const Command &command);

/// Macros for the extensions that system headers use when GCC expands them.
/// None unless `text` is a preprocessor's output.
std::vector<std::string> macrosForExpandedHeaders(llvm::StringRef text);

/// Replaces what no macro could in such output. Every offset stays the same.
std::string withoutGccBuiltins(llvm::StringRef text);

/// The bodies in GCC's intrinsics headers call builtins that Clang lacks.
bool isGccIntrinsicsHeader(llvm::StringRef path);

/// Stand-ins for those of GCC's floating types that `errors` quote.
std::string declarationsOfGccTypes(llvm::StringRef errors);

} // namespace ie

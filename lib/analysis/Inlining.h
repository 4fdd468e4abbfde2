// Whether a compiler would obey `always_inline`.
#pragma once

#include "clang/AST/Decl.h"

namespace ie {

/// Compilers refuse some bodies even when told to, or would for their frames.
bool resistsInlining(const clang::FunctionDecl &function);

} // namespace ie

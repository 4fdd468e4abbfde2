// Whether a compiler would obey `always_inline`.
#pragma once

#include "clang/AST/Decl.h"

namespace ie {

/// Compilers refuse some bodies even when told to, or would for their frames.
bool resistsInlining(const clang::FunctionDecl &function);

/// GCC does not inline across functions whose options differ, by attributes and
/// pragmas that Clang drops.
bool setsGccOptions(const clang::ASTContext &ast);

} // namespace ie

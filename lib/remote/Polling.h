// Tells a loop that walks over remote data from one that waits for it to
// change.
#pragma once

#include "clang/AST/Stmt.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace ie {

/// True for a `for`, `while` or `do` that may repeat.
bool isLoop(const clang::Stmt &stmt, const clang::ASTContext &ast);

/// The first loop or `goto` in `code` that may repeat a get until its answer
/// changes; null if there is none. `gets` is true for a node that makes one,
/// itself or through its callees.
const clang::Stmt *
findPolling(const clang::Stmt &code, const clang::ASTContext &ast,
            llvm::function_ref<bool(const clang::Stmt &)> gets);

} // namespace ie

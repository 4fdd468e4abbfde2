// Kokkos' atomics, which are known by their documented names: their bodies may
// be assembly. The rest of Kokkos is read as any other code is.
#pragma once

#include "analysis/Update.h"

namespace ie {

/// True for Kokkos' own `atomic_*` functions, which are all relaxed.
bool isKokkosAtomic(const clang::FunctionDecl &function);

/// A call of one that combines, or `view(i) += v` and its like on a view with
/// the `Atomic` trait. The result must be unused.
std::optional<Update> matchKokkosUpdate(const clang::Expr &expr,
                                        const clang::ASTContext &ast);

/// The view, if `expr` is the pointer inside what `view(i)` gives with that
/// trait.
const clang::Expr *atomicViewOf(const clang::Expr &expr);

} // namespace ie

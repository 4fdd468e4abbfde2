// Puts the runtime's shims in the place of a function's calls of MPI and
// OpenSHMEM. A macro around its body renames each callee, so the calls may be
// spelled in any way.
#pragma once

#include "text/Wrap.h"
#include "clang/AST/Expr.h"

namespace ie {

struct ShimPlace {
  clang::SourceLocation definitions; ///< At file scope, before `renamed`.
  clang::SourceRange renamed;
};

/// None if the call, which `function` makes, can have no shim.
std::optional<ShimPlace> placeShim(const Unit &unit,
                                   const clang::FunctionDecl &function,
                                   const clang::CallExpr &call);

/// With `forAccesses`, all of the unit's accesses get shims. With `forWindows`,
/// so do the calls that create a window or complete its operations. A unit that
/// creates any always tells the runtime of their displacement units.
std::vector<Wrap> editShims(const Unit &unit, bool forAccesses,
                            bool forWindows);

} // namespace ie

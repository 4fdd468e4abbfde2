// A program's own name for compare-and-swap, which often casts reals to
// integers and picks the integer by a `sizeof`.
#pragma once

#include "clang/AST/Decl.h"

namespace ie {

/// True if `function(element, expected, desired)` does nothing but return
/// `__sync_bool_compare_and_swap` of their bits. It takes the element by
/// pointer or by reference, and the others have the element's type.
bool wrapsSwap(const clang::FunctionDecl &function);

} // namespace ie

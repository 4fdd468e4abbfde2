// Has a function that takes a handover inlined. The linker then cannot put
// another unit's text in its place, and each call keeps one body of the two.
#pragma once

#include "frontend/Unit.h"
#include "clang/AST/Decl.h"

namespace ie {

/// The text to put before some tokens. None if the function needs marks and
/// cannot take them.
std::optional<std::vector<std::pair<size_t, std::string>>>
marksFor(const clang::FunctionDecl &function, const Unit &unit);

} // namespace ie

// What a copy of a function needs in the user's own text.
#pragma once

#include "frontend/Unit.h"
#include "clang/AST/Decl.h"

namespace ie {

/// The text to put before some tokens, to have a function that takes a handover
/// inlined. The linker then cannot put another unit's text in its place, and
/// each call keeps one body of the two. None if it needs marks and cannot take
/// them.
std::optional<std::vector<std::pair<size_t, std::string>>>
marksFor(const clang::FunctionDecl &function, const Unit &unit);

/// The token before which to declare the copy of a helper that is defined after
/// its caller.
std::optional<size_t> placeForPrototype(const clang::FunctionDecl &helper,
                                        const clang::FunctionDecl &caller,
                                        const Unit &unit);

} // namespace ie

// Whether the user's compiler sees the loop that ie has analysed.
#pragma once

#include "base/Refusal.h"
#include "frontend/Unit.h"
#include <set>

namespace ie {

/// Why it may see other code, or other types.
std::optional<Refusal>
checkSameForCompiler(const Unit &unit, const clang::Stmt &loop,
                     const clang::FunctionDecl &function,
                     const std::set<const clang::FunctionDecl *> &callees);

} // namespace ie

// What a virtual call may reach.
#pragma once

#include "clang/AST/DeclCXX.h"

namespace ie {

/// None if an object of another unit's subclass could arrive.
using Overriders = std::optional<std::vector<const clang::FunctionDecl *>>;

Overriders findOverriders(const clang::CXXMethodDecl &method);

} // namespace ie

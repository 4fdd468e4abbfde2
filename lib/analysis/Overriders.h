// What a virtual call may reach.
#pragma once

#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/MapVector.h"

namespace ie {

/// None if an object of another unit's subclass could arrive.
using Overriders = std::optional<std::vector<const clang::FunctionDecl *>>;

Overriders findOverriders(const clang::CXXMethodDecl &method);

/// The classes of this unit on whose objects `method` can be called, each with
/// the overrider that then runs, or null if that depends on the subobject.
llvm::MapVector<const clang::CXXRecordDecl *, const clang::CXXMethodDecl *>
overridersByClass(const clang::CXXMethodDecl &method);

} // namespace ie

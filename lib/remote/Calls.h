// The functions of MPI and OpenSHMEM, by name.
#pragma once

#include "clang/AST/Expr.h"

namespace ie {

struct LibraryCall {
  enum class Role {
    Access,  ///< A get or an update that a loop may have served.
    Flush,   ///< It may stand in a loop.
    Wait,    ///< For a request.
    Query,   ///< It neither moves data nor orders any.
    Closes,  ///< An epoch.
    Creates, ///< A window.
    Other,
  };
  Role role = Role::Other;
  unsigned does = 0; ///< As in Traffic.
  /// The line that defines its shim, unless the runtime's header does.
  std::string shim;

  bool mayStandInLoop() const { return role <= Role::Query; }
};

/// Some of the C library count as queries. None for any other function, and for
/// one that the unit defines.
std::optional<LibraryCall> asLibraryCall(const clang::FunctionDecl &function);

/// Visits the calls of those libraries that `code` itself makes.
void forEachLibraryCall(
    const clang::Stmt &code,
    llvm::function_ref<void(const clang::CallExpr &, const LibraryCall &)>
        visit);

/// True if the unit has included the header of either library.
bool knowsRemoteLibrary(const clang::ASTContext &ast);

} // namespace ie

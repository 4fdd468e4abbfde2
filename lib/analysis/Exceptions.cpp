#include "analysis/Exceptions.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace ie {

bool needsNoCxxLibrary(const Unit &unit) {
  const auto hasCleanup = [&](const Decl *decl) {
    const auto *variable = dyn_cast<VarDecl>(decl);
    return variable && (variable->hasAttr<CleanupAttr>() ||
                        variable->getType().isDestructedType());
  };
  const auto unwinds = [&](const Stmt &stmt) {
    const auto *declaration = dyn_cast<DeclStmt>(&stmt);
    const auto *name = dyn_cast<DeclRefExpr>(&stmt);
    return isa<CXXTryStmt, CXXThrowExpr, CXXNewExpr, CXXBindTemporaryExpr>(
               stmt) ||
           (declaration && llvm::any_of(declaration->decls(), hasCleanup)) ||
           (name && name->getDecl()->getIdentifier() &&
            name->getDecl()->getName() == "terminate");
  };
  return unit.ast.getLangOpts().CPlusPlus &&
         llvm::none_of(unit.functions(), [&](const FunctionDecl *function) {
           return !function->isDependentContext() &&
                  !unit.sources().isInSystemHeader(function->getLocation()) &&
                  anyIn(*function->getBody(), unwinds);
         });
}

} // namespace ie

#include "analysis/Inlining.h"
#include "analysis/Variables.h"
#include "frontend/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace ie {

bool resistsInlining(const FunctionDecl &function) {
  constexpr int64_t mostFrameBytes = 4096;
  const ASTContext &ast = function.getASTContext();
  int64_t frameBytes = 0;
  const auto isObstacle = [&](const Stmt &stmt) {
    if (const auto *declaration = dyn_cast<DeclStmt>(&stmt))
      for (const Decl *decl : declaration->decls())
        if (const auto *local = dyn_cast<VarDecl>(decl);
            local && local->hasLocalStorage())
          frameBytes +=
              ast.getTypeSizeInCharsIfKnown(local->getType())
                  .value_or(CharUnits::fromQuantity(mostFrameBytes))
                  .getQuantity() +
              mostFrameBytes * local->getType()->isVariablyModifiedType();
    const std::optional<CallParts> call = asCall(stmt);
    const IdentifierInfo *callee =
        call && call->callee ? call->callee->getIdentifier() : nullptr;
    return isa<AddrLabelExpr, AsmStmt>(stmt) || (call && !call->callee) ||
           (callee && llvm::any_of(std::array{"alloca", "jmp", "fork",
                                              "_address", "context"},
                                   [&](StringRef part) {
                                     return callee->getName().contains(part);
                                   }));
  };
  return anyIn(*function.getBody(), isObstacle) || frameBytes >= mostFrameBytes;
}

bool setsGccOptions(const ASTContext &ast) {
  const SourceManager &sources = ast.getSourceManager();
  static const llvm::Regex setting(
      "GCC[ \t]+(optimize|target)|(optimize|target)_* *\\( *\"");
  const StringRef text = sources.getBufferData(sources.getMainFileID());
  return (text.contains("optimize") || text.contains("target")) &&
         setting.match(text);
}

} // namespace ie

// Compilers inline a function of the unit's own that has one call, however
// large it is. The loop as written must not lose that to its copies.

#include "analysis/Variables.h"
#include "executor/Executor.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace ie {
namespace {

using Functions = std::vector<const FunctionDecl *>;

/// The definitions that `code` names, once for each time.
Functions namedIn(const Stmt &code) {
  Functions named;
  forEachDescendant(code, [&](const Stmt &stmt) {
    const auto *name = dyn_cast<DeclRefExpr>(&stmt);
    const auto *function =
        name ? dyn_cast<FunctionDecl>(name->getDecl()) : nullptr;
    if (function && function->getDefinition())
      named.push_back(function->getDefinition());
  });
  return named;
}

/// Compilers refuse some functions even when told to, or would for their
/// frames.
bool canAlwaysInline(const FunctionDecl &function) {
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
  return !function.isExternallyVisible() && !function.isVariadic() &&
         !function.hasAttrs() && function.getBody() &&
         !function.isConstexpr() && !isa<CXXMethodDecl>(function) &&
         function.getTemplatedKind() == FunctionDecl::TK_NonTemplate &&
         !anyIn(*function.getBody(), isObstacle) && frameBytes < mostFrameBytes;
}

} // namespace

std::vector<Wrap> keepInlined(const Unit &unit, ArrayRef<const Loop *> loops) {
  const SourceManager &sources = unit.sources();
  // GCC keeps apart functions whose options differ, by attributes and pragmas
  // that Clang drops.
  const StringRef text = sources.getBufferData(sources.getMainFileID());
  if (llvm::Regex("GCC[ \t]+(optimize|target)|(optimize|target)_* *\\( *\"")
          .match(text))
    return {};
  Functions pending;
  for (const Loop *loop : loops)
    if (loop->instances.size() == 1 &&
        !loop->written.function->hasAttr<TargetAttr>())
      llvm::append_range(pending, namedIn(loop->instances[0].body()));
  llvm::erase_if(pending, std::not_fn([](const FunctionDecl *function) {
                   return canAlwaysInline(*function);
                 }));
  if (pending.empty())
    return {};
  std::map<const FunctionDecl *, unsigned> uses;
  for (const FunctionDecl *function : definedFunctions(unit.ast))
    if (!function->isDependentContext() &&
        !sources.isInSystemHeader(function->getLocation()))
      for (const FunctionDecl *named : namedIn(*function->getBody()))
        ++uses[named];

  std::vector<Wrap> wraps;
  while (!pending.empty()) {
    const FunctionDecl &function = *pending.back();
    pending.pop_back();
    // In C, `static` must stay the first word.
    const std::optional<size_t> first =
        unit.tokens.indexOf(function.getBeginLoc());
    const bool isStatic = first && unit.tokens[*first].is(tok::kw_static);
    const SourceLocation begin = function.getBeginLoc();
    if (std::exchange(uses[&function], 0) != 1 || !canAlwaysInline(function) ||
        !begin.isFileID() || !sources.isWrittenInMainFile(begin) ||
        !(isStatic || unit.ast.getLangOpts().CPlusPlus))
      continue;
    const SourceLocation at =
        isStatic ? unit.tokens[*first].getEndLoc() : begin;
    wraps.push_back({{at, at},
                     function.isInlineSpecified()
                         ? " IE_CALLED_ONCE() "
                         : " IE_CALLED_ONCE(__inline__) ",
                     "",
                     /*isInline=*/true});
    llvm::append_range(pending, namedIn(*function.getBody()));
  }
  return wraps;
}

} // namespace ie

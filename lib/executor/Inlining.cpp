// Compilers inline a function of the unit's own that has one call, however
// large it is. The loop as written must not lose that to its copies.

#include "analysis/Inlining.h"
#include "executor/Executor.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"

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

bool canAlwaysInline(const FunctionDecl &function) {
  return !function.isExternallyVisible() && !function.isVariadic() &&
         !function.hasAttrs() && function.getBody() &&
         !function.isConstexpr() && !isa<CXXMethodDecl>(function) &&
         function.getTemplatedKind() == FunctionDecl::TK_NonTemplate &&
         !resistsInlining(function);
}

} // namespace

std::vector<Wrap> keepInlined(const Unit &unit, ArrayRef<const Loop *> loops,
                              ArrayRef<Wrap> edits) {
  const SourceManager &sources = unit.sources();
  if (setsGccOptions(unit.ast))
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
  for (const FunctionDecl *function : unit.functions())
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
    if (llvm::any_of(edits, [&](const Wrap &mark) {
          return mark.isInline && mark.range.getBegin() == begin;
        }))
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

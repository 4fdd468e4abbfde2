// Traversals that, unlike Clang's own, see inside OpenMP directives.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Casting.h"
#include <vector>

namespace clang {
class ASTContext;
class CXXRecordDecl;
class Decl;
class DeclContext;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace ie {

/// Visits the children that run when `parent` does: a directive's body (not
/// its clauses), default arguments, array fillers, and a lambda's captures but
/// not its body.
void forEachChild(const clang::Stmt &parent,
                  llvm::function_ref<void(const clang::Stmt &)> visit);

/// Visits `root` and all below it, parents first.
void forEachDescendant(const clang::Stmt &root,
                       llvm::function_ref<void(const clang::Stmt &)> visit);

/// True if `root`, or anything below it, `matches`.
template <class Matches> bool anyIn(const clang::Stmt &root, Matches matches) {
  bool found = false;
  forEachDescendant(
      root, [&](const clang::Stmt &stmt) { found = found || matches(stmt); });
  return found;
}

template <class... Kinds> bool holds(const clang::Stmt &root) {
  return anyIn(root, llvm::IsaPred<Kinds...>);
}

/// True if a jump may leave `code`. With `isLoopBody`, a `continue` does not.
bool jumpsOut(const clang::Stmt &code, bool isLoopBody = false,
              bool takesBreak = false);

/// Visits, operands first, some of what runs whenever `code` does: nothing in a
/// branch or an inner loop. False if what follows it may not run.
bool forEachCertain(const clang::Stmt &code,
                    llvm::function_ref<void(const clang::Stmt &)> visit);

/// Every function with a body, system headers included: template patterns and
/// their instances, lambdas' call operators, and implicit members.
std::vector<const clang::FunctionDecl *> definedFunctions(clang::ASTContext &);

/// Visits all that `scope` declares outside functions and template patterns.
void forEachGlobalDecl(const clang::DeclContext &scope,
                       llvm::function_ref<void(const clang::Decl &)> visit);

/// Visits every class that is defined and not a template's pattern.
void forEachClass(const clang::ASTContext &,
                  llvm::function_ref<void(const clang::CXXRecordDecl &)> visit);

} // namespace ie

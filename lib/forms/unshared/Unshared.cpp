// Any other parallel construct. It gets no executor, but its irregular accesses
// get a remark.

#include "analysis/Address.h"
#include "analysis/Library.h"
#include "analysis/Variables.h"
#include "frontend/Walk.h"
#include "model/Loop.h"

using namespace clang;

namespace ie {
namespace {

const Expr *indexOf(const Stmt &stmt) {
  const auto *expr = dyn_cast<Expr>(&stmt);
  return expr ? asSubscript(*expr).second : nullptr;
}

bool startsParallelWork(const OMPExecutableDirective &directive) {
  const OpenMPDirectiveKind kind = directive.getDirectiveKind();
  return isOpenMPParallelDirective(kind) || isOpenMPTaskLoopDirective(kind) ||
         kind == llvm::omp::OMPD_task;
}

bool isGuard(const Stmt &stmt) {
  const std::optional<CallParts> call = asCall(stmt);
  const StringRef name = call && call->callee && call->callee->getIdentifier()
                             ? call->callee->getName()
                             : "";
  return isa<OMPAtomicDirective, OMPCriticalDirective, AtomicExpr>(stmt) ||
         name == "omp_set_lock" || name.starts_with("__sync_");
}

/// The user's function that `stmt` is known to call, or null.
const FunctionDecl *helperCalledBy(const Stmt &stmt) {
  const std::optional<CallParts> call = asCall(stmt);
  return call ? usersDefinitionOf(call->callee) : nullptr;
}

bool isIndirect(const Stmt &stmt) {
  return indexOf(stmt) && anyIn(*indexOf(stmt), indexOf);
}

/// A guard on an element, or a call that gives one to a `helper` with a guard.
bool isGuardedUpdate(const Stmt &stmt, const FunctionDecl *helper) {
  if (isGuard(stmt))
    return anyIn(stmt, [](const Stmt &part) {
      return indexOf(part) && holds<DeclRefExpr>(*indexOf(part));
    });
  return helper && anyIn(stmt, isIndirect) &&
         anyIn(*helper->getBody(), isGuard);
}

/// The text alone tells. Inner constructs have remarks of their own, and what
/// one thread runs for the team is serial.
class Search {
public:
  void search(const Stmt &code) {
    forEachChild(code, [&](const Stmt &stmt) {
      const auto *inner = dyn_cast<OMPExecutableDirective>(&stmt);
      if (found.updates ||
          (inner &&
           (startsParallelWork(*inner) ||
            isa<OMPForDirective, OMPForSimdDirective, OMPSingleDirective,
                OMPMasterDirective, OMPMaskedDirective>(stmt))))
        return;
      const FunctionDecl *helper = helperCalledBy(stmt);
      if (isGuardedUpdate(stmt, helper))
        found = {&stmt, true};
      else if (!found.site && isIndirect(stmt))
        found = {&stmt, false};
      search(stmt);
      if (helper && entered.size() < mostHelpers &&
          entered.insert(helper).second)
        search(*helper->getBody());
    });
  }

  UnservedAccess found;

private:
  static constexpr size_t mostHelpers = 64;
  std::set<const FunctionDecl *> entered;
};

UnservedAccess findAccess(const OMPExecutableDirective &directive) {
  Search search;
  if (startsParallelWork(directive))
    search.search(directive);
  return search.found;
}

} // namespace

extern const LoopForm unsharedForm = {
    "unshared",
    [](const OMPExecutableDirective &directive) {
      return findAccess(directive).site != nullptr;
    },
    nullptr, findAccess};

} // namespace ie

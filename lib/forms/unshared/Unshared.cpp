// Any other parallel construct. It gets no executor, but its irregular accesses
// get a remark.

#include "analysis/Address.h"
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

/// The text alone tells. Inner constructs have remarks of their own, and what
/// one thread runs for the team is serial.
void search(const Stmt &code, UnservedAccess &found) {
  forEachChild(code, [&](const Stmt &stmt) {
    const auto *inner = dyn_cast<OMPExecutableDirective>(&stmt);
    if (found.updates ||
        (inner && (startsParallelWork(*inner) ||
                   isa<OMPForDirective, OMPForSimdDirective, OMPSingleDirective,
                       OMPMasterDirective, OMPMaskedDirective>(stmt))))
      return;
    if (isGuard(stmt) && anyIn(stmt, [](const Stmt &part) {
          return indexOf(part) && holds<DeclRefExpr>(*indexOf(part));
        }))
      found = {&stmt, true};
    else if (!found.site && indexOf(stmt) && anyIn(*indexOf(stmt), indexOf))
      found = {&stmt, false};
    search(stmt, found);
  });
}

UnservedAccess findAccess(const OMPExecutableDirective &directive) {
  UnservedAccess found;
  if (startsParallelWork(directive))
    search(directive, found);
  return found;
}

} // namespace

extern const LoopForm unsharedForm = {
    "unshared",
    [](const OMPExecutableDirective &directive) {
      return findAccess(directive).site != nullptr;
    },
    nullptr, findAccess};

} // namespace ie

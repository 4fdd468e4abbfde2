// Locks and `critical`, and the plain statements that they or a reduction
// guard.

#include "accesses/scatter/Scatter.h"
#include "analysis/Library.h"
#include "frontend/Walk.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ie {
namespace {

bool isMutex(QualType type) {
  return isLibraryClass(type, "std::mutex") ||
         isLibraryClass(type, "std::recursive_mutex");
}

/// The lock that `stmt` sets or unsets, as `verb` says.
const Expr *lockArgument(const Stmt &stmt, Behaviour verb) {
  const std::optional<CallParts> call =
      asCall(isa<Expr>(stmt) ? bare(cast<Expr>(stmt)) : stmt);
  if (!call || !call->callee)
    return nullptr;
  if (!call->object)
    return behaviourOf(*call->callee) == verb &&
                   !isUserConversion(*call->arguments[0])
               ? call->arguments[0]
               : nullptr;
  const auto &method = cast<CXXMethodDecl>(*call->callee);
  return isMutex(method.getFunctionObjectParameterType()) &&
                 method.getIdentifier() &&
                 method.getName() ==
                     (verb == Behaviour::SetsLock ? "lock" : "unlock")
             ? writtenObjectOf(*call)
             : nullptr;
}

/// The mutex of a declaration such as `std::lock_guard guard(mutex);`, if
/// nothing names the guard again.
const Expr *guardedMutex(const Stmt &stmt) {
  const auto *declaration = dyn_cast<DeclStmt>(&stmt);
  const auto *guard = declaration && declaration->isSingleDecl()
                          ? dyn_cast<VarDecl>(declaration->getSingleDecl())
                          : nullptr;
  if (!guard || !guard->hasInit() || !guard->hasLocalStorage() ||
      guard->isReferenced() || guard->hasAttr<CleanupAttr>() ||
      llvm::none_of(
          std::array{"std::lock_guard", "std::scoped_lock", "std::unique_lock"},
          [&](StringRef name) {
            return isLibraryClass(guard->getType(), name);
          }))
    return nullptr;
  const Expr *mutex = soleArgumentOf(*guard->getInit());
  return mutex && isMutex(mutex->getType()) ? mutex : nullptr;
}

} // namespace

size_t takeLock(ScatterReader &reader, ArrayRef<const Stmt *> statements,
                const Frame &frame) {
  const Expr *lock = lockArgument(*statements[0], Behaviour::SetsLock),
             *unlock = nullptr;
  if (!lock)
    return 0;
  const auto held = statements.drop_front().take_until([&](const Stmt *stmt) {
    unlock = lockArgument(*stmt, Behaviour::UnsetsLock);
    return unlock && isSameExpression(*lock, *unlock, reader.unit.ast);
  });
  // A jump or a caught exception would leave the lock set.
  if (held.size() + 1 == statements.size() ||
      llvm::any_of(held, [](const Stmt *stmt) { return jumpsOut(*stmt); }) ||
      reader.body.catches())
    return 0;
  reader.body.scan(*lock, frame);
  reader.scanLocked(*statements[0], held, frame);
  reader.body.scan(*unlock, frame);
  reader.lockings.push_back({{statements[0], &frame}, lock});
  reader.lockings.push_back({{statements[held.size() + 1], &frame}, unlock});
  return held.size() + 2;
}

size_t takeLockGuard(ScatterReader &reader, ArrayRef<const Stmt *> statements,
                     const Frame &frame) {
  const Expr *mutex = guardedMutex(*statements[0]);
  // After a label, or under another lock, its scope goes on beyond these.
  const auto isItsScope = [&](const Stmt &stmt) {
    const auto *block = dyn_cast<CompoundStmt>(&stmt);
    return block && block->body_back() == statements.back() &&
           llvm::is_contained(block->body(), statements[0]);
  };
  if (!mutex || !anyIn(reader.body.codeOf(frame), isItsScope))
    return 0;
  reader.body.scan(*mutex, frame);
  reader.scanLocked(*statements[0], statements.drop_front(), frame);
  reader.lockings.push_back({{statements[0], &frame}, mutex});
  return statements.size();
}

size_t takeCritical(ScatterReader &reader, ArrayRef<const Stmt *> statements,
                    const Frame &frame) {
  const auto *critical = dyn_cast<OMPCriticalDirective>(statements[0]);
  if (!critical)
    return 0;
  reader.pragmas.push_back({critical, &frame});
  reader.scanLocked(*critical, critical->getRawStmt(), frame);
  return 1;
}

size_t takeGuardedStatement(ScatterReader &reader,
                            ArrayRef<const Stmt *> statements,
                            const Frame &frame) {
  Body &body = reader.body;
  const Sharing &sharing = body.sharing;
  if (!reader.lockDepth && sharing.reducedArrays.empty() &&
      sharing.otherReductions.empty())
    return 0;
  const std::optional<Update> update =
      matchUpdate(*statements[0], body.unit.ast);
  if (!update)
    return 0;
  const Places anchored = Locator(body.effects.variables, &sharing.changed)
                              .placesOf(*update->element, frame);
  const VarDecl *array = anchored.size() == 1 ? anchored[0].variable : nullptr;
  if (sharing.otherReductions.count(array) &&
      body.dependenceOf(*update->element, frame).isIrregular())
    body.nearMiss =
        refusalAt(body.unit, Reason::UnsupportedUpdate, *statements[0]);
  if (sharing.reducedArrays.count(array))
    reader.addUpdate(*update, ScatterReader::Guard::Reduction, frame);
  else if (reader.lockDepth &&
           !body.isPrivate(body.locator.placesOf(*update->element, frame)))
    reader.addUpdate(*update, ScatterReader::Guard::Lock, frame);
  else
    return 0;
  return 1;
}

} // namespace ie

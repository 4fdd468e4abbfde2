// Locks and `critical`, and the plain statements that they or a reduction
// guard.

#include "accesses/scatter/Scatter.h"
#include "analysis/Library.h"
#include "frontend/Walk.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace ie {
namespace {

/// The lock that `stmt` sets or unsets, as `verb` says.
const Expr *lockArgument(const Stmt &stmt, Behaviour verb) {
  const std::optional<CallParts> call =
      asCall(isa<Expr>(stmt) ? bare(cast<Expr>(stmt)) : stmt);
  return call && call->callee && behaviourOf(*call->callee) == verb
             ? call->arguments[0]
             : nullptr;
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
      holds<CXXTryStmt>(reader.body.loop.body()) ||
      holds<CXXTryStmt>(reader.body.codeOf(frame)))
    return 0;
  reader.body.scan(*lock, frame);
  reader.scanLocked(*statements[0], held, frame);
  reader.body.scan(*unlock, frame);
  reader.lockCalls.push_back({statements[0], &frame});
  reader.lockCalls.push_back({statements[held.size() + 1], &frame});
  return held.size() + 2;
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

// TargetDrafter: plain accesses that may reach a target. Each is watched, and a
// locked section announces its addresses at its start.

#include "accesses/scatter/Scatter.h"
#include "analysis/Types.h"
#include "frontend/Walk.h"

using namespace clang;

namespace ie {
namespace {

/// Only a minimum or maximum may branch: it evaluates everything on both sides.
bool branches(const ScatterReader::Section &section,
              ArrayRef<ScatterReader::GuardedUpdate> updates) {
  std::set<const Stmt *> extremes;
  for (const auto &guarded : updates)
    if (guarded.update.terms[0].op >= Operator::Min)
      forEachDescendant(*guarded.update.statement,
                        [&](const Stmt &stmt) { extremes.insert(&stmt); });
  bool found = false;
  for (const Stmt *code : section.statements)
    forEachDescendant(*code, [&](const Stmt &stmt) {
      const auto *binary = dyn_cast<BinaryOperator>(&stmt);
      found |= (binary && binary->isLogicalOp()) ||
               (!extremes.count(&stmt) &&
                (isa<AbstractConditionalOperator>(stmt) ||
                 !isa<Expr, CompoundStmt, DeclStmt, NullStmt>(stmt)));
    });
  return found;
}

} // namespace

std::optional<Refusal> TargetDrafter::watchAccesses() {
  std::optional<Refusal> unchecked;
  for (const auto &[position, access] : llvm::enumerate(body.accesses)) {
    const size_t index = position;
    const bool isLocked =
        !body.isTrusted &&
        llvm::any_of(
            reader.sections, [&](const ScatterReader::Section &section) {
              return section.firstAccess <= index && index < section.endAccess;
            });
    // A store may give allocated memory another type.
    Access untyped = access;
    if (access.writes && access.isWhole && access.object == access.site &&
        !access.straddlesUpdate &&
        access.object->getType()->isArithmeticType() && access.field.empty() &&
        drafter.watchOf(access))
      untyped.type.clear();
    std::set<unsigned> watched;
    for (const Target &target : targets) {
      if (watched.count(target.number) ||
          !aliasing.mayOverlap(target.access,
                               target.isReduced ? access : untyped))
        continue;
      watched.insert(target.number);
      part.seesOriginal |= target.isReduced;
      const std::string identity = aliasing.identityOf(access);
      const bool isOwnText = access.object == access.site;
      if (isOwnText && access.type != pointerClass && !identity.empty() &&
          identity == aliasing.identityOf(target.access))
        return refusalAt(unit, Reason::TargetAccessed, *access.site);
      // A watch that speaks before an update would miss it.
      if (std::optional<WatchEdit> watch = drafter.watchOf(access);
          watch && (!access.straddlesUpdate || body.isTrusted)) {
        watch->holder = target.number;
        if (!access.frame->caller)
          watch->extent = drafter.findExtent(access);
        // Where instances disagree on the extent, there is none.
        std::set<WatchEdit> &watches = editsOf(*access.frame).watches;
        if (auto known = watches.extract(*watch);
            known && !(known.value().extent && watch->extent &&
                       known.value().extent->form == watch->extent->form &&
                       known.value().extent->step == watch->extent->step))
          watch->extent.reset();
        watches.insert(*watch);
        if (isLocked) {
          lockedReads.emplace(index, *watch);
          if (!part.lockedRead)
            part.lockedRead = refusalAt(unit, Reason::MayAlias, *access.site);
        }
      } else if (body.canEnter(*access.site, *access.frame) ||
                 !body.isTrusted) {
        if (body.canEnter(*access.site, *access.frame))
          drafter.callsToEnter.insert(access.site);
        unchecked = unchecked ? unchecked
                              : refusalAt(unit, Reason::MayAlias, *access.site);
      }
    }
  }
  return unchecked;
}

/// Each target hears of the object, since a stranger closes them all.
std::optional<Refusal> TargetDrafter::checkVirtualCalls() {
  for (const Body::VirtualCall &call : body.virtualCalls) {
    const auto close = unit.tokens.indexOf(call.expr->getRParenLoc());
    if (!close || !drafter.tokensIn(*call.frame, call.expr->getSourceRange()))
      return refusalAt(unit, Reason::UnknownCall, *call.expr);
    drafter.coverage.edited.insert({drafter.scopeOf(*call.frame), *close});
    part.checkedCalls.insert({drafter.scopeOf(*call.frame), *close});
    WatchEdit check = call.check;
    for (; check.holder < part.targets.size(); ++check.holder) {
      const auto mayBeRead = [&](const Target &target) {
        return target.number == check.holder &&
               llvm::any_of(call.objectReads, [&](const Access &read) {
                 return aliasing.mayOverlap(target.access, read);
               });
      };
      check.bytes = llvm::any_of(targets, mayBeRead) ? call.objectBytes : 0;
      editsOf(*call.frame).watches.insert(check);
    }
  }
  for (const Scope &scope : llvm::drop_begin(drafter.blueprint.scopes))
    if (part.checkedCalls.count({scope.helper->caller, scope.helper->closes}))
      return refusalAt(unit, Reason::InstancesDiffer, *body.loop.directive);
  return std::nullopt;
}

/// False unless every address of the section can be computed at its start.
bool TargetDrafter::addPreview(const ScatterReader::Section &section) {
  const Frame &frame = *section.opener.frame;
  const auto updates =
      ArrayRef(reader.updates)
          .slice(section.firstUpdate, section.endUpdate - section.firstUpdate);
  const auto reads =
      llvm::make_range(lockedReads.lower_bound(section.firstAccess),
                       lockedReads.lower_bound(section.endAccess));
  if (reads.empty() && updates.size() == 1 &&
      updates[0].update.terms.size() == 1 &&
      !isComplex(updates[0].update.type()) && section.statements.size() == 1 &&
      section.statements[0]->IgnoreContainers() == updates[0].update.statement)
    return true;

  // What is thrown, or set, on the way to an address would come too late.
  if (branches(section, updates) || body.catches() ||
      llvm::any_of(reader.lockings, [&](const auto &locking) {
        return locking.first.stmt == section.opener.stmt &&
               !isPure(*locking.second, frame, effects);
      }))
    return false;

  const bool writesPrivately = llvm::any_of(
      ArrayRef(body.accesses)
          .slice(section.firstAccess, section.endAccess - section.firstAccess),
      [](const Access &access) {
        return access.writes && !variableNamedBy(access.object);
      });
  // The section's own updates may change what it reads after the first.
  const auto isLateRead = [&](const Stmt &stmt) {
    return !updates.empty() && llvm::any_of(reads, [&](const auto &read) {
      return body.accesses[read.first].object == &stmt &&
             unit.tokens.indexOf(updates[0].update.statement->getEndLoc()) <
                 read.second.tokens.first;
    });
  };
  const auto isKnownAtStart = [&](const Expr &expr, const Frame *where) {
    return where == &frame && !writesPrivately &&
           !anyIn(expr,
                  [&](const Stmt &part) {
                    return &part != &expr && isLateRead(part);
                  }) &&
           isPure(expr, frame, effects) &&
           llvm::none_of(section.statements, [&](const Stmt *stmt) {
             const Variables changed(*stmt);
             return uses(expr, [&](const VarDecl &variable) {
               return &variable == variableNamedBy(&expr)
                          ? changed.of(variable).isDeclared
                          : changed.of(variable).changes();
             });
           });
  };

  const auto *critical = dyn_cast<OMPCriticalDirective>(section.opener.stmt);
  const auto opener =
      critical ? tokensOf(unit, *critical->getRawStmt())
               : drafter.tokensIn(frame, section.opener.stmt->getSourceRange());
  if (!opener)
    return false;
  Preview &preview =
      editsOf(frame)
          .previews
          .try_emplace(opener->first,
                       Preview{*opener, critical != nullptr, {}, {}})
          .first->second;
  for (const auto &[index, watch] : reads) {
    const Access &access = body.accesses[index];
    if (watch.form != WatchEdit::Form::Object ||
        !isKnownAtStart(*access.object, access.frame))
      return false;
    preview.reads[watch.tokens.last] = watch.tokens;
  }
  for (const GuardedUpdate &guarded : updates) {
    if (!isKnownAtStart(*guarded.update.element, guarded.frame))
      return false;
    preview.updates.insert(
        *unit.tokens.indexOf(guarded.update.statement->getBeginLoc()));
  }
  return true;
}

} // namespace ie

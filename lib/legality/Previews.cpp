// RecipeWriter: the addresses that a locked section announces at its start.

#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "legality/RecipeWriter.h"
#include "legality/Text.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace ie {
namespace {

/// Only a minimum or maximum may branch: it evaluates everything on both sides.
bool branches(const Body::Section &section,
              ArrayRef<Body::GuardedUpdate> updates) {
  std::set<const Stmt *> extremes;
  for (const Body::GuardedUpdate &guarded : updates)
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

/// False unless every address of the section can be computed at its start.
bool RecipeWriter::addPreview(const Body::Section &section) {
  const Frame &frame = *section.opener.frame;
  const auto updates =
      ArrayRef(body.updates)
          .slice(section.firstUpdate, section.endUpdate - section.firstUpdate);
  const auto reads =
      llvm::make_range(lockedReads.lower_bound(section.firstAccess),
                       lockedReads.lower_bound(section.endAccess));
  if (reads.empty() && updates.size() == 1 &&
      updates[0].update.terms.size() == 1 &&
      !isComplex(updates[0].update.type()) && section.statements.size() == 1 &&
      section.statements[0]->IgnoreContainers() == updates[0].update.statement)
    return true;

  if (branches(section, updates))
    return false;

  const bool writesPrivately = llvm::any_of(
      ArrayRef(body.accesses)
          .slice(section.firstAccess, section.endAccess - section.firstAccess),
      [](const Access &access) {
        return access.writes && !variableNamedBy(access.object);
      });
  const auto isKnownAtStart = [&](const Expr &expr, const Frame *where) {
    return where == &frame && !writesPrivately &&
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
               : tokensIn(frame, section.opener.stmt->getSourceRange());
  if (!opener)
    return false;
  Preview &preview =
      scopeOf(frame)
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
  for (const Body::GuardedUpdate &guarded : updates) {
    if (!isKnownAtStart(*guarded.update.element, guarded.frame))
      return false;
    preview.updates.insert(
        *unit.tokens.indexOf(guarded.update.statement->getBeginLoc()));
  }
  return true;
}

} // namespace ie

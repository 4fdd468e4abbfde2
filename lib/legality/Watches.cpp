// RecipeWriter: run-time checks on plain accesses that may reach a target.

#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "legality/Invariants.h"
#include "legality/RecipeWriter.h"
#include "legality/Text.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace ie {

std::optional<WatchEdit> RecipeWriter::watchOf(const Access &access) const {
  const Frame &frame = *access.frame;
  const auto watch = [&](WatchEdit::Form form, SourceRange range,
                         std::string name = "") {
    const std::optional<TokenRange> tokens = tokensIn(frame, range);
    return tokens ? std::optional(
                        WatchEdit{form, *tokens, std::move(name), {}, false, 0})
                  : std::nullopt;
  };
  if (const auto range = body.rangeLoads.find(access.site);
      range != body.rangeLoads.end()) {
    const CXXForRangeStmt &loop = *range->second;
    const auto declaration = tokensIn(
        frame, {loop.getLoopVarStmt()->getBeginLoc(), loop.getColonLoc()});
    const auto loopBody = tokensOf(unit, *loop.getBody());
    if (!declaration || !loopBody || access.object != access.site ||
        access.object->IgnoreImpCasts()->getType()->isPointerType() ||
        !isa<UnaryOperator, CXXOperatorCallExpr>(
            access.object->IgnoreImpCasts()))
      return std::nullopt;
    return WatchEdit{WatchEdit::Form::RangeElement,
                     {declaration->first, declaration->last - 1},
                     "",
                     *loopBody,
                     false,
                     0};
  }
  if (access.container && !access.writes)
    return watch(WatchEdit::Form::Container,
                 spelled(*access.container).getSourceRange());
  const bool isCall =
      isa<CallExpr>(access.site) && !isa<CXXOperatorCallExpr>(access.site);
  if (!access.object) {
    const VarDecl *global = globalOf(access, unit.ast);
    const auto declared =
        global ? unit.tokens.indexOf(global->getLocation()) : std::nullopt;
    const bool isCxx = unit.ast.getLangOpts().CPlusPlus;
    auto edit = watch(WatchEdit::Form::Call, access.site->getSourceRange(),
                      (isCxx ? "::" : "") + access.global);
    if (!isCall || !declared || !edit || *declared > edit->tokens.first ||
        global->getType()->isIncompleteType())
      return std::nullopt;
    const bool isShadowed =
        !isCxx && llvm::any_of(frame.function->decls(), [&](const Decl *decl) {
          return isa<NamedDecl>(decl) &&
                 cast<NamedDecl>(decl)->getIdentifier() ==
                     global->getIdentifier();
        });
    const auto function = tokensOf(unit, frame.function->getSourceRange());
    return isShadowed ||
                   (!isCxx && (!function ||
                               mentions(unit, *function, {global->getName()})))
               ? std::nullopt
               : edit;
  }
  const Expr &object = spelled(*access.object);
  if (const auto *self = dyn_cast<CXXThisExpr>(&object);
      self && self->isImplicit())
    return isCall ? watch(WatchEdit::Form::Call, access.site->getSourceRange(),
                          "*this")
                  : std::nullopt;
  const auto *conversion = dyn_cast<CXXMemberCallExpr>(&object);
  const QualType type = access.objectIsPointer
                            ? access.object->getType()->getPointeeType()
                            : object.getType();
  if ((conversion &&
       isa_and_nonnull<CXXConversionDecl>(conversion->getMethodDecl())) ||
      isPacked(object) || type->isIncompleteType() ||
      (!access.objectIsPointer && !object.isGLValue()))
    return std::nullopt;
  return watch(access.objectIsPointer ? WatchEdit::Form::Pointer
                                      : WatchEdit::Form::Object,
               object.getSourceRange());
}

std::optional<Refusal> RecipeWriter::watchAccesses() {
  std::optional<Refusal> unchecked;
  for (const auto &[position, access] : llvm::enumerate(body.accesses)) {
    const size_t index = position;
    const bool isLocked =
        !isTrusted &&
        llvm::any_of(body.sections, [&](const Body::Section &section) {
          return section.firstAccess <= index && index < section.endAccess;
        });
    std::set<unsigned> watched;
    for (const Target &target : targets) {
      if (watched.count(target.number) ||
          !aliasing.mayOverlap(target.access, access))
        continue;
      watched.insert(target.number);
      const std::string identity = aliasing.identityOf(access);
      const bool isOwnText = access.object == access.site;
      if (isOwnText && !identity.empty() &&
          identity == aliasing.identityOf(target.access))
        return refusalAt(unit, Reason::TargetAccessed, *access.site);
      // A watch that speaks before an update would miss it.
      if (std::optional<WatchEdit> watch = watchOf(access);
          watch && (!access.straddlesUpdate || isTrusted)) {
        watch->holder = target.number;
        if (isOwnText && !access.frame->caller &&
            watch->form == WatchEdit::Form::Object)
          watch->extent = findExtent(*access.object, sharing, unit);
        // Where instances disagree on the extent, there is none.
        std::set<WatchEdit> &watches = scopeOf(*access.frame).watches;
        if (auto known = watches.extract(*watch);
            known && !(known.value().extent && watch->extent &&
                       known.value().extent->form == watch->extent->form))
          watch->extent.reset();
        watches.insert(*watch);
        if (isLocked) {
          lockedReads.emplace(index, *watch);
          if (!recipe.lockedRead)
            recipe.lockedRead = refusalAt(unit, Reason::MayAlias, *access.site);
        }
      } else if (body.canEnter(*access.site, *access.frame) || !isTrusted) {
        if (body.canEnter(*access.site, *access.frame))
          callsToEnter.insert(access.site);
        unchecked = unchecked ? unchecked
                              : refusalAt(unit, Reason::MayAlias, *access.site);
      }
    }
  }
  return unchecked;
}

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

  // Only a minimum or maximum may branch: it evaluates everything on both
  // sides.
  std::set<const Stmt *> extremes;
  for (const Body::GuardedUpdate &guarded : updates)
    if (guarded.update.terms[0].op >= Operator::Min)
      forEachDescendant(*guarded.update.statement,
                        [&](const Stmt &stmt) { extremes.insert(&stmt); });
  const auto branches = [&](const Stmt &code) {
    bool found = false;
    forEachDescendant(code, [&](const Stmt &stmt) {
      const auto *binary = dyn_cast<BinaryOperator>(&stmt);
      found |= (binary && binary->isLogicalOp()) ||
               (!extremes.count(&stmt) &&
                (isa<AbstractConditionalOperator>(stmt) ||
                 !isa<Expr, CompoundStmt, DeclStmt, NullStmt>(stmt)));
    });
    return found;
  };
  if (llvm::any_of(section.statements,
                   [&](const Stmt *stmt) { return branches(*stmt); }))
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

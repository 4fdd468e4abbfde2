#include "accesses/scatter/Scatter.h"
#include "frontend/Walk.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ie {
namespace {

/// True if `loop` holds only `update`, after declarations of scalars.
bool holdsOnly(const ForStmt &loop, const Stmt &update) {
  const Stmt *last = loop.getBody();
  if (const auto *block = dyn_cast<CompoundStmt>(last)) {
    if (block->body_empty() ||
        !llvm::all_of(llvm::drop_end(block->body()), [](const Stmt *stmt) {
          // A type or a `using` would change what the row's address means
          // outside.
          return isa<DeclStmt>(stmt) &&
                 llvm::all_of(cast<DeclStmt>(stmt)->decls(),
                              llvm::IsaPred<VarDecl>);
        }))
      return false;
    last = block->body_back();
  }
  if (const auto *atomic = dyn_cast<OMPAtomicDirective>(last))
    last = atomic->getRawStmt();
  return last == &update;
}

bool ordersAtomics(const ASTContext &ast) {
  return llvm::any_of(
      ast.getTranslationUnitDecl()->decls(), [](const Decl *decl) {
        const auto *demand = dyn_cast<OMPRequiresDecl>(decl);
        return demand &&
               llvm::any_of(demand->clauselists(),
                            llvm::IsaPred<OMPAtomicDefaultMemOrderClause>);
      });
}

} // namespace

extern const AccessKind scatterKind = {
    "scatter", {/*defers=*/true}, [](Body &body) -> std::unique_ptr<Reader> {
      return std::make_unique<ScatterReader>(body);
    }};

size_t ScatterReader::take(ArrayRef<const Stmt *> statements,
                           const Frame &frame) {
#define IE_SPELLING(name)                                                      \
  if (const size_t taken = name(*this, statements, frame))                     \
    return taken;
#include "Registry.def"
  return 0;
}

/// An atomic builtin whose result is used makes the loop a scatter, if a
/// hopeless one.
void ScatterReader::seeSynchronising(const Stmt &stmt, const Frame &frame) {
  forEachDescendant(stmt, [&](const Stmt &inner) {
    const std::optional<Update> update = matchAtomicCall(inner, unit.ast);
    if (update && body.dependenceOf(*update->element, frame).isIrregular())
      addObstacle(Reason::ObservedUpdate, inner, update->element, &frame);
  });
}

void ScatterReader::addObstacle(Reason reason, const Stmt &where,
                                const Expr *element, const Frame *frame) {
  hasIrregularUpdate |=
      element && body.dependence.of(*element, *frame).isIrregular();
  if (!obstacle)
    obstacle = refusalAt(unit, reason, where);
}

void ScatterReader::addUpdate(const Update &update, Guard guard,
                              const Frame &frame) {
  const bool isIrregular =
      body.dependence.of(*update.element, frame).isIrregular();
  hasIrregularUpdate |= isIrregular;
  ++body.updatesSeen;
  body.updated.push_back(
      {accessTo(*update.element, update.isPointer, true, frame, body.effects),
       isIrregular});
  updates.push_back(
      {update, &frame, guard,
       update.isPointer ? body.locator.placesBehind(*update.element, frame)
                        : body.locator.placesOf(*update.element, frame),
       body.innermostLoop && holdsOnly(*body.innermostLoop, *update.statement)
           ? body.innermostLoop
           : nullptr});
  if (arithmeticOf(update, unit.ast) == Arithmetic::Unsupported ||
      !llvm::all_of(update.repeated, [&](const Expr *expr) {
        return isPure(*expr, frame, body.effects);
      }))
    addObstacle(Reason::UnsupportedUpdate, *update.statement);

  const auto scan = [&](const Expr &part, Body::Claim claim) {
    // The executor's macro is a loop of its own.
    if (holds<BreakStmt, ContinueStmt>(part))
      addObstacle(Reason::NotCopyable, part);
    // Each part becomes a statement, so its temporaries end sooner.
    if (anyIn(part, [&](const Stmt &stmt) {
          const auto *bound = dyn_cast<CXXBindTemporaryExpr>(&stmt);
          return bound &&
                 llvm::any_of(
                     body.effects.of(*bound->getTemporary()->getDestructor())
                         .touches,
                     std::mem_fn(&Touch::writes));
        }))
      addObstacle(Reason::UnsupportedUpdate, part);
    body.scanClaimed(part, frame, claim);
  };
  scan(*update.element, Body::Claim::Whole);
  for (const Update::Term &term : update.terms)
    if (term.operand)
      scan(*term.operand, Body::Claim::Operand);
}

void ScatterReader::scanLocked(const Stmt &opener,
                               ArrayRef<const Stmt *> statements,
                               const Frame &frame) {
  const size_t first = body.accesses.size(), firstUpdate = updates.size();
  body.takesLocks = true;
  ++lockDepth;
  body.scanSequence(statements, frame);
  if (--lockDepth == 0)
    sections.push_back({{&opener, &frame},
                        llvm::to_vector(statements),
                        first,
                        body.accesses.size(),
                        firstUpdate,
                        updates.size()});
  // Other threads may have been given the address of a variable of this one's.
  const auto isPublished = [&](const Place &place) {
    const VarDecl *variable = place.variable;
    return variable && !body.sharing.changed.of(*variable).isDeclared &&
           (variable->hasGlobalStorage() ||
            body.effects.variables.of(*body.loop.function)
                .of(*variable)
                .escapes());
  };
  for (const Access &access : llvm::drop_begin(body.accesses, first)) {
    if (!access.writes || (body.isPrivate(access.places) &&
                           llvm::none_of(access.places, isPublished)))
      continue;
    addObstacle(access.isWhole && updates.size() == firstUpdate
                    ? Reason::UnsupportedUpdate
                    : Reason::LockGuardsMore,
                *access.site, access.object, access.frame);
    // Nothing is known of where a destructor writes.
    if (isa<DeclStmt>(access.site) && access.global.empty() && !body.nearMiss)
      body.nearMiss = refusalAt(unit, Reason::ClosedCallee, *access.site);
  }
}

std::optional<Refusal> ScatterReader::checkLead(Needs &needs) const {
  if (obstacle)
    return obstacle;
  if (!pragmas.empty() && ordersAtomics(unit.ast))
    return refusalAt(unit, Reason::ObservedUpdate, *pragmas.front().stmt);
  if (body.synchronises)
    return refusalAt(unit, Reason::Synchronises, *body.synchronises);
  // A stranger might take a lock that the executor does without.
  const bool checksCalls =
      !body.takesLocks && llvm::all_of(updates, [](const GuardedUpdate &each) {
        return each.guard == Guard::Atomic && !each.update.isFence;
      });
  if (const Stmt *call =
          checksCalls ? body.callsUncheckable : body.callsUnknown;
      call && !body.isTrusted)
    return refusalAt(unit, Reason::UnknownCall, *call);

  needs.runsWhole = isLong() || !body.virtualCalls.empty();

  // In the original, every use of a reduced array is of a private copy. So the
  // array may appear only as the array that they update.
  std::set<const Stmt *> inUpdates;
  for (const GuardedUpdate &guarded : updates) {
    if (guarded.guard != Guard::Reduction)
      continue;
    needs.takenArrays.insert(
        Locator(body.effects.variables, &body.sharing.changed)
            .placesOf(*guarded.update.element, *guarded.frame)[0]
            .variable);
    forEachDescendant(*guarded.update.statement,
                      [&](const Stmt &stmt) { inUpdates.insert(&stmt); });
    const auto exclude = [&](const Expr *part) {
      if (part)
        forEachDescendant(*part,
                          [&](const Stmt &stmt) { inUpdates.erase(&stmt); });
    };
    for (const Update::Term &term : guarded.update.terms)
      exclude(term.operand);
    forEachDescendant(*guarded.update.element, [&](const Stmt &stmt) {
      if (const auto *expr = dyn_cast<Expr>(&stmt))
        exclude(asSubscript(*expr).second);
    });
  }
  std::optional<Refusal> refusal;
  forEachDescendant(*body.loop.directive, [&](const Stmt &stmt) {
    if (!refusal && !inUpdates.count(&stmt) &&
        body.sharing.reducedArrays.count(
            variableNamedBy(dyn_cast<Expr>(&stmt))))
      refusal = refusalAt(unit, Reason::TargetAccessed, stmt);
  });
  return refusal;
}

std::optional<Refusal> ScatterReader::draft(Drafter &drafter,
                                            std::unique_ptr<Part> &part, bool) {
  if (!part)
    part = std::make_unique<ScatterPart>();
  return TargetDrafter(*this, drafter, static_cast<ScatterPart &>(*part)).run();
}

} // namespace ie

// `omp for`. Where a barrier is harmless, the team meets and takes one branch.
// Elsewhere each thread goes solo: the branch stands inside the loop's body.

#include "forms/Pragma.h"
#include "forms/worksharing/Meeting.h"
#include "frontend/Walk.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace ie {
namespace {

/// The executor shares the original's stack frame, so what both have counts
/// twice.
bool needsLargeFrame(const Body &body) {
  constexpr int64_t mostBytes = 64 << 10;
  int64_t bytes = 0;
  const auto add = [&](QualType type) {
    bytes += body.unit.ast.getTypeSizeInCharsIfKnown(type)
                 .value_or(CharUnits())
                 .getQuantity();
  };
  forEachPrivatised(
      *body.loop.directive,
      [&](const OMPClause &clause, const Expr &, const VarDecl &variable) {
        if (!isa<OMPReductionClause>(clause))
          add(variable.getType().getNonReferenceType());
      });
  forEachDescendant(body.loop.body(), [&](const Stmt &stmt) {
    if (const auto *declaration = dyn_cast<DeclStmt>(&stmt))
      for (const Decl *decl : declaration->decls())
        if (const auto *local = dyn_cast<VarDecl>(decl);
            local && local->hasLocalStorage() &&
            !local->getType()->isReferenceType())
          add(local->getType());
  });
  return bytes > mostBytes;
}

class Worksharing : public Pragma {
  std::optional<Refusal> read(const Body &instance,
                              const Needs &needs) override {
    const LoopInstance &loop = instance.loop;
    const Unit &unit = instance.unit;
    if (auto refusal = Pragma::read(instance, needs))
      return refusal;
    if (needsLargeFrame(instance))
      return refusalAt(unit, Reason::TooLarge, *loop.directive);
    if (const Stmt *cancel = findCancellation(loop))
      return refusalAt(unit, Reason::Synchronises, *cancel);
    const Stmt *wait =
        needs.defers ? findWaitBefore(loop, instance.effects) : nullptr;
    // A reduction may wait for the team, while a thread waits for its turn.
    teamMeets = needs.defers && !wait && (!hasNowait || endsRegion(loop)) &&
                reductions.empty();
    if (teamMeets)
      return std::nullopt;

    // A thread that waits for the updates must get them before any barrier.
    flushesFirst = wait && !hasNowait;
    const SourceLocation start = loop.directive->getBeginLoc();
    const bool isLine =
        start.isFileID() && *unit.sources().getCharacterData(start) == '#';
    if (wait &&
        (!reductions.empty() || holdsBarrier || (flushesFirst && !isLine)))
      return refusalAt(unit, Reason::NeedsBarrier, *wait);
    // The pragma stays, and the body stands twice under it.
    if (has("ordered") ||
        isOpenMPSimdDirective(loop.directive->getDirectiveKind()))
      return refusalAt(unit, Reason::UnsupportedClause, *loop.directive);
    if (!spelledRange(unit, body))
      return refusalAt(unit, Reason::NotEditable, *loop.directive);
    return std::nullopt;
  }

  bool meet(const Construct &other) override {
    return Pragma::meet(other) &&
           flushesFirst == static_cast<const Worksharing &>(other).flushesFirst;
  }

  std::vector<Wrap> spell(const Executor &executor) const override {
    if (!teamMeets)
      return spellSolo(executor);
    return {executor.branch(
        "IE_BEGIN_TEAM(" + executor.arguments() + ")", "", [&](size_t copy) {
          return "{\n" + executor.openLane(copy) + "#pragma omp for" +
                 keptClauses(executor, false) + keptSchedule(executor) +
                 " nowait\n" +
                 executor.copyOf(code, copy, Copy(executor.unit)) +
                 executor.closeLane() + "}\n";
        })};
  }

  std::vector<Wrap> spellSolo(const Executor &executor) const {
    const Unit &unit = executor.unit;
    const std::string copy = executor.name("copy");
    std::vector<Wrap> wraps = {
        {*editableRange(unit, *executor.loop.directive),
         executor.laidOut(executor.head() + "const int " + copy +
                              " = IE_BEGIN_SOLO(" + executor.arguments() +
                              ");\n" + executor.openLane(1),
                          0),
         executor.laidOut(executor.closeLane() +
                              (executor.needs(&Needs::defers) && !hasNowait
                                   ? "#pragma omp barrier\n"
                                   : "") +
                              executor.tail(),
                          1)}};
    if (flushesFirst) {
      const SourceLocation last = Lexer::getLocForEndOfToken(
          unit.sources()
              .getExpansionRange(unit.tokens[code.first - 2].getLocation())
              .getEnd(),
          0, unit.sources(), unit.ast.getLangOpts());
      wraps.push_back({{last, last}, " nowait", "", /*isInline=*/true});
    }
    wraps.push_back({*spelledRange(unit, body),
                     executor.laidOut("{\nif (" + copy + ") {\n" +
                                          executor.copyOf(body, 1, Copy(unit)) +
                                          "} else {\n",
                                      1),
                     executor.laidOut("}\n}\n", 3)});
    return wraps;
  }

  /// A solo loop's own barrier must move to after the threads' flushes.
  bool flushesFirst = false;
};

} // namespace

extern const LoopForm worksharingForm = {
    "worksharing",
    [](const OMPExecutableDirective &directive) {
      return isa<OMPForDirective, OMPForSimdDirective>(directive);
    },
    []() -> std::unique_ptr<Construct> {
      return std::make_unique<Worksharing>();
    }};

} // namespace ie

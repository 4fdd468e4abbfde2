// `omp for`. Where a barrier is harmless, the team meets and takes one branch.
// Elsewhere each thread goes solo: the branch stands inside the loop's body.

#include "forms/Pragma.h"
#include "forms/worksharing/Meeting.h"
#include "frontend/Walk.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace ie {
namespace {

/// A static schedule tells which thread runs an iteration, so it matters unless
/// all that the body names is the same for each.
bool isAlikeForAll(const Body &body) {
  const auto region = llvm::find_if(llvm::reverse(body.loop.enclosing),
                                    [](const OMPExecutableDirective *outer) {
                                      return isOpenMPParallelDirective(
                                          outer->getDirectiveKind());
                                    });
  if (region == body.loop.enclosing.rend())
    return false;
  const Variables around(**region);
  return !uses(body.loop.body(), [&](const VarDecl &variable) {
    return !body.sharing.changed.of(variable).isDeclared &&
           !body.sharing.isCopiedHere(variable) &&
           !llvm::is_contained(body.sharing.counters, &variable) &&
           (body.sharing.isPrivate(variable) || around.of(variable).isDeclared);
  });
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
    if (schedule == Schedule::Guided ||
        (schedule == Schedule::Static && !isAlikeForAll(instance)))
      itinerary.keepOrder();
    // A team meets to defer its updates, or to share out a new order.
    const bool wantsTeam = needs.defers || itinerary.isIndependent;
    const Stmt *wait =
        wantsTeam ? findWaitBefore(loop, instance.effects) : nullptr;
    // A reduction may wait for the team, while a thread waits for its turn.
    teamMeets = wantsTeam && !wait && (!hasNowait || endsRegion(loop)) &&
                reductions.empty();
    if (teamMeets)
      return std::nullopt;

    wait = needs.defers ? wait : nullptr;
    const auto hasLoop =
        holds<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, GotoStmt>;
    mayBeTiny =
        !needs.defers && !instance.callsUnknown && !hasLoop(loop.body()) &&
        llvm::none_of(instance.effects.withAllCallees(instance.callees),
                      [&](const FunctionDecl *callee) {
                        return callee->getBody() && hasLoop(*callee->getBody());
                      });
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
    mayBeTiny &= static_cast<const Worksharing &>(other).mayBeTiny;
    return Pragma::meet(other) &&
           flushesFirst == static_cast<const Worksharing &>(other).flushesFirst;
  }

  /// In a region, only independence shows that strips may stand for the
  /// schedule.
  bool hasStrips() const {
    return teamMeets && canCount() && itinerary.isIndependent;
  }

  void describe(SiteText &site, const Executor &executor) const override {
    Pragma::describe(site, executor);
    if (hasStrips())
      describeStrips(site, executor);
  }

  std::vector<Wrap> spell(const Executor &executor) const override {
    if (!teamMeets)
      return spellSolo(executor);
    return {executor.branch(
        branchOn(executor, "IE_BEGIN_TEAM(" + executor.arguments() + ")"),
        [&](size_t copy) {
          return "{\n" +
                 (hasStrips()
                      ? beforeStrips(executor) + strips(executor)
                      : executor.openLane(copy) + pace(executor, copy) +
                            "#pragma omp for" + keptClauses(executor, false) +
                            keptSchedule(executor) + " nowait\n" +
                            loopText(executor, copy, Copy(executor.unit)) +
                            executor.closeLane()) +
                 "}\n";
        })};
  }

  std::vector<Wrap> spellSolo(const Executor &executor) const {
    const Unit &unit = executor.unit;
    const std::string copy = executor.name("copy");
    const std::string opening = executor.head() + "const int " + copy +
                                " = IE_BEGIN_SOLO(" + executor.arguments() +
                                ");\n" + executor.openLane(1, copy) +
                                pace(executor, 1),
                      closing = executor.closeLane() +
                                (executor.needs(&Needs::defers) && !hasNowait
                                     ? "#pragma omp barrier\n"
                                     : "") +
                                executor.tail(),
                      executes =
                          copy + (isSliced() ? " && ie_step(&" +
                                                   executor.name("pace") + ")"
                                             : "");
    if (executor.isConditional())
      return {executor.instead(
          opening + asWritten(executor, flushesFirst ? " nowait" : "") +
          aroundBody(executor, eitherBody(executor, executes, ""), Copy(unit)) +
          closing)};
    std::vector<Wrap> wraps = {{*executorRange(unit, *executor.loop.directive),
                                executor.laidOut(opening, 0),
                                executor.laidOut(closing, 1)}};
    if (mayBeTiny && bounds && bounds->isPortable && canSlice)
      wraps.insert(
          wraps.begin(),
          {wraps[0].range,
           executor.laidOut(
               "{\nif (ie_isTiny(" + executor.trips() + ")) {\n" +
                   executor.copyOf(*tokensOf(unit, *executor.loop.directive), 0,
                                   Copy(unit)) +
                   "} else {\n",
               0),
           executor.laidOut("}\n}\n", 2)});
    if (flushesFirst) {
      const SourceLocation last = Lexer::getLocForEndOfToken(
          unit.sources()
              .getExpansionRange(unit.tokens[code.first - 2].getLocation())
              .getEnd(),
          0, unit.sources(), unit.ast.getLangOpts());
      wraps.push_back({{last, last}, " nowait", "", /*isInline=*/true});
    }
    wraps.push_back({*spelledRange(unit, body),
                     executor.laidOut("{\nif (" + executes + ") {\n" +
                                          executor.copyOf(body, 1, Copy(unit)) +
                                          "} else {\n",
                                      1),
                     executor.laidOut("}\n}\n", 3)});
    return wraps;
  }

  /// A solo loop's own barrier must move to after the threads' flushes.
  bool flushesFirst = false;
  bool mayBeTiny = false; ///< Few iterations mean little work.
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

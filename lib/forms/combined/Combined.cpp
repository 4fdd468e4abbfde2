// `parallel for`. The executor splits it, so that each thread can open and
// close its lane.

#include "forms/Pragma.h"
#include "frontend/Walk.h"

using namespace clang;

namespace ie {
namespace {

class Combined : public Pragma {
  std::optional<Refusal> read(const Body &instance,
                              const Needs &needs) override {
    startsTeam = teamMeets = true;
    if (auto refusal = Pragma::read(instance, needs))
      return refusal;
    findOuterConstants(instance.loop, instance.unit);
    // A static chunk tells which iterations share a thread, and so its writes.
    isStateless &=
        schedule != Schedule::Static ||
        llvm::all_of(instance.accesses, [&](const Access &access) {
          return !access.writes ||
                 (instance.isPrivate(access.places) &&
                  llvm::all_of(access.places, [&](const Place &place) {
                    return !place.variable ||
                           instance.sharing.changed.of(*place.variable)
                               .isDeclared ||
                           instance.sharing.isReduced(*place.variable);
                  }));
        });
    return checkSplit(instance);
  }

  /// Compilers differ on which side of a combined construct's region its header
  /// is evaluated.
  std::optional<Refusal> checkSplit(const Body &instance) const {
    const OMPLoopDirective &directive = *instance.loop.counted();
    const Frame frame = {instance.loop.function, {}};
    Scan header(instance.effects);
    OMPLoopBasedDirective::doForAllLoops(
        directive.getRawStmt(), /*TryImperfectlyNestedLoops=*/true,
        directive.getLoopsNumber(), [&](unsigned, const Stmt *level) {
          if (const auto *plain = dyn_cast<ForStmt>(level))
            for (const Stmt *part : std::initializer_list<const Stmt *>{
                     plain->getInit(), plain->getCond(), plain->getInc()})
              header.scan(*part, frame);
          return false;
        });
    const auto *schedule = directive.getSingleClause<OMPScheduleClause>();
    if (schedule && schedule->getChunkSize())
      header.scan(*writtenExpression(schedule->getChunkSize()), frame);
    if (header.usesThreadIdentity)
      return refusalAt(instance.unit, Reason::NotCopyable,
                       *header.usesThreadIdentity);
    return std::nullopt;
  }

  void findOuterConstants(const LoopInstance &loop, const Unit &unit) {
    forEachDescendant(*loop.directive, [&](const Stmt &stmt) {
      const auto *name = dyn_cast<DeclRefExpr>(&stmt);
      const VarDecl *variable = variableNamedBy(name);
      if (!variable || !variable->hasLocalStorage() ||
          isLocalTo(*variable, *loop.function) ||
          !variable->isUsableInConstantExpressions(unit.ast))
        return;
      if (const auto token = unit.tokens.indexOf(name->getLocation());
          token && *token < body.first)
        outerConstants.push_back(*token);
    });
  }

  /// True if a copy that wants stable threads may deal the iterations out anew.
  bool isRemappable(const Executor &executor) const {
    return executor.needs(&Needs::wantsStableThreads) && bounds && !mayWait &&
           (schedule == Schedule::Dynamic || schedule == Schedule::Guided ||
            (schedule == Schedule::Default && isStateless && !mindsThread));
  }

  /// True if deterministic mode may widen the chunks of a static schedule.
  bool mayWidenChunks(const Executor &executor) const {
    return executor.needs(&Needs::defers) && schedule == Schedule::Static &&
           chunk && bounds && isStateless && !mindsThread;
  }

  void describe(SiteText &site, const Executor &executor) const override {
    Pragma::describe(site, executor);
    site.addTraits({{isRemappable(executor), "IE_REMAPPABLE"},
                    {mayWidenChunks(executor), "IE_WIDENS_CHUNKS"},
                    {mayWidenChunks(executor), "IE_ORDERABLE"}});
    if (hasStrips(executor))
      describeStrips(site, executor);
    if (isRemappable(executor))
      site.validBits +=
          formatv(" | ie_chunksOverflow({0}, {1}, {2})", executor.trips(),
                  chunk ? executor.plain(*chunk) : "0", teamSize(executor));
  }

  bool takesChunk(const Executor &executor, size_t copy) const {
    return executor.needs(&Needs::wantsStableThreads, copy)
               ? isRemappable(executor)
               : mayWidenChunks(executor);
  }

  std::string runtimesChunk(const Executor &executor) const {
    return formatv("ie_chunk({0}, {1})", executor.name("lane"),
                   chunk ? executor.plain(*chunk) : "0");
  }

  std::string scheduleOf(const Executor &executor, size_t copy) const {
    return takesChunk(executor, copy)
               ? " schedule(static, " + runtimesChunk(executor) + ")"
               : keptSchedule(executor);
  }

  bool hasStrips(const Executor &executor) const {
    const bool staysAlike =
        schedule == Schedule::Dynamic ||
        (schedule == Schedule::Static && chunk) ||
        (schedule <= Schedule::Static &&
         (itinerary.isIndependent || (isStateless && !mindsThread)));
    return canCount() && (staysAlike || takesChunk(executor, 1));
  }

  /// Reductions go to the region: they may wait for the team.
  std::vector<Wrap> spell(const Executor &executor) const override {
    Copy changes(executor.unit);
    std::string constants;
    for (const size_t token : outerConstants) {
      const std::string name =
          executor.name("constant" + Twine(token - code.first) + "_");
      constants +=
          formatv("__attribute__((__unused__)) constexpr auto {0} = {1};\n",
                  name, executor.plain({token, token}));
      changes.replace({token, token}, {name});
    }
    if (hasStrips(executor))
      constants += beforeStrips(executor);
    const std::string begin =
        formatv("IE_BEGIN({0}, {1})", executor.arguments(), teamSize(executor));
    return {
        executor.branch(branchOn(executor, begin, constants), [&](size_t copy) {
          return "#pragma omp parallel" + keptClauses(executor, true) +
                 sharingClauses(executor) + "\n{\n" +
                 (copy == 1 && hasStrips(executor)
                      ? strips(executor, takesChunk(executor, 1)
                                             ? runtimesChunk(executor)
                                             : "")
                      : executor.openLane(copy) + pace(executor, copy) +
                            "#pragma omp for" + keptClauses(executor, false) +
                            scheduleOf(executor, copy) + " nowait\n" +
                            loopText(executor, copy, changes) +
                            executor.closeLane()) +
                 "}\n";
        })};
  }

  /// Constants of an enclosing function, in the header of a lambda's loop.
  /// Clang would want them captured once the construct is split.
  std::vector<size_t> outerConstants;
};

} // namespace

extern const LoopForm combinedForm = {
    "combined",
    [](const OMPExecutableDirective &directive) {
      const OpenMPDirectiveKind kind = directive.getDirectiveKind();
      return isa<OMPLoopDirective>(directive) &&
             isOpenMPWorksharingDirective(kind) &&
             isOpenMPParallelDirective(kind);
    },
    []() -> std::unique_ptr<Construct> {
      return std::make_unique<Combined>();
    }};

} // namespace ie

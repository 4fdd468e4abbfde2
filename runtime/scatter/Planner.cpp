#include "scatter/Planner.h"
#include "scatter/Scatterer.h"

namespace ie {
namespace {

/// Keeps the best of consecutive runs of blocks.
struct BestRun {
  Range best, current;
  uint64_t bestUpdates = 0, currentUpdates = 0;

  void restart() {
    current = {};
    currentUpdates = 0;
  }
  void extend(const Block &block) {
    current = current.joined(block.range());
    currentUpdates += block.updates;
    if (currentUpdates > bestUpdates) {
      best = current;
      bestUpdates = currentUpdates;
    }
  }
};

BestRun densestRun(const Target &target) {
  BestRun run;
  Buffer sorted;
  if (!sorted.reserve(target.blocks.size() * sizeof(Block)))
    return run;
  Block *first = sorted.data<Block>(), *last = first;
  target.blocks.forEach([&](const Block &block) { *last++ = block; });
  std::sort(first, last,
            [](const Block &a, const Block &b) { return a.number < b.number; });
  for (; first != last; ++first) {
    if (first->range().begin - run.current.end > widestGap)
      run.restart();
    run.extend(*first);
  }
  return run;
}

/// The best run inside `dense` of blocks that no other thread updates more.
BestRun ownedRun(const ScatterTeam &team, unsigned thread, unsigned threads,
                 size_t index, Range dense) {
  BestRun run;
  for (uintptr_t at = dense.begin; at < dense.end; at += blockBytes) {
    const Block *mine =
        team.members[thread].targets[index].blocks.find(at >> blockBits);
    const uint64_t updates = mine ? mine->updates : 0;
    bool isOutvoted = false;
    for (unsigned other = 0; other < threads && !isOutvoted; ++other) {
      const Target &rival = team.members[other].targets[index];
      if (other == thread || rival.seen.within({at, at + blockBytes}).empty())
        continue;
      const Block *theirs = rival.blocks.find(at >> blockBits);
      isOutvoted = theirs && theirs->updates + (other < thread) > updates;
    }
    if (isOutvoted)
      run.restart();
    else if (mine)
      run.extend(*mine);
  }
  return run;
}

/// What no atomic update on this machine is faster than.
double atomicSeconds() {
  static std::atomic<double> known;
  if (known == 0) {
    constexpr int rounds = 4, updates = 256;
    double best = 1;
    for (int round = 0; round < rounds; ++round) {
      static std::atomic<unsigned> counters[16];
      const double started = now();
      for (int i = 0; i < updates; ++i)
        counters[i % 16].fetch_add(1, std::memory_order_relaxed);
      best = std::min(best, (now() - started) / updates);
    }
    known = 0.9 * best;
  }
  return known;
}

/// Those that went to an inspector's window: by the iterations, or in a loop
/// that has no slices, by the time that they took.
uint64_t uncountedUpdates(const Target &target, long iterations) {
  const Target::Sampling &sampling = target.sampling;
  if (sampling.ended == 0)
    return 0;
  if (sampling.updatesPerIteration > 0)
    return std::max(uint64_t(sampling.updatesPerIteration * double(iterations)),
                    target.slowUpdates) -
           target.slowUpdates;
  // Counting an update costs up to four atomics, and making one half of one.
  const double counted =
      sampling.updates
          ? (sampling.ended - sampling.started) / double(sampling.updates)
          : 0;
  const double uncounted =
      std::max(counted - 4 * atomicSeconds(), atomicSeconds() / 2);
  return uint64_t((now() - sampling.ended) / uncounted);
}

} // namespace

void planTargets(const ScatterTeam &team, unsigned thread, unsigned threads,
                 TargetPlan *plans) {
  const Array<Target> &targets = team.members[thread].targets;
  for (size_t index = 0; index < targets.size(); ++index) {
    const Target &target = targets[index];
    const BestRun dense = densestRun(target);
    const BestRun owned = ownedRun(team, thread, threads, index, dense.best);
    TargetPlan &plan = plans[index] = {};
    plan.kind = target.kind;
    plan.base = target.base;
    plan.updates = target.slowUpdates;
    plan.seen = target.seen;
    plan.dense = dense.best.within(target.seen);
    plan.denseUpdates = dense.bestUpdates;
    plan.owned = owned.best.within(target.seen);
    plan.ownedUpdates = owned.bestUpdates;
    if (const uint64_t more = uncountedUpdates(
            target, team.members[thread].inspectedIterations())) {
      if (target.sampling.isInPlace)
        plan.ownedUpdates += uint64_t(
            double(more) * double(owned.best.within(target.window()).size()) /
            double(target.window().size() + 1));
      else if (target.sampling.updates || threads == 1)
        plan.ownedUpdates += uint64_t(double(more) * double(plan.ownedUpdates) /
                                      double(plan.updates));
      plan.denseUpdates += more;
      plan.updates += more;
    }
  }
}

void planTeam(const Execution &execution, Array<TargetPlan> &plans,
              unsigned targets, unsigned threads, bool wantsAny,
              Outcome &outcome) {
  uint64_t updates = 0, ownedUpdates = 0;
  size_t copyBytes = 0;
  for (unsigned index = 0; index < targets; ++index) {
    TargetPlan team;
    size_t denseBytes = 0;
    for (unsigned thread = 0; thread < threads; ++thread) {
      const TargetPlan &plan = plans[thread * targets + index];
      team.kind = std::max(team.kind, plan.kind);
      team.updates += plan.updates;
      team.seen = team.seen.joined(plan.seen);
      team.dense = team.dense.joined(plan.dense);
      denseBytes += plan.dense.size();
      ownedUpdates += plan.ownedUpdates;
    }
    const bool isOneArray =
        team.dense.size() <= denseBytes + threads * widestGap;
    for (size_t at = index; at < plans.size(); at += targets) {
      TargetPlan &plan = plans[at];
      plan.kind = team.kind;
      plan.teamUpdates = team.updates;
      plan.teamSeen = team.seen;
      plan.teamDense = isOneArray ? team.dense : plan.dense;
    }
    updates += team.updates;
    copyBytes += denseBytes;
  }

  const double ownedShare = execution.traits & IE_DYNAMIC && threads > 1
                                ? 0
                                : double(ownedUpdates) / double(updates + 1);
  const ScatterSurvey survey = {execution.isExclusive,
                                execution.course.follows,
                                threads,
                                updates,
                                ownedShare,
                                copyBytes,
                                coreCacheBytes()};
  outcome.shortlist =
      shortlistFor<ScatterRow>(Family::Scatter, survey, wantsAny);
  for (const Strategy strategy : outcome.shortlist)
    outcome.setupOf[size_t(strategy)] = float(secondsToTouch(
        static_cast<const ScatterRow &>(rowOf(strategy)).bytes(survey) /
        threads));
}

} // namespace ie

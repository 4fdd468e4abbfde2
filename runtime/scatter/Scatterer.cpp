#include "scatter/Scatterer.h"
#include "Gate.h"
#include "scatter/Planner.h"

namespace ie {

void Scatterer::open(const Execution &newExecution, ScatterTeam &newTeam,
                     TargetPlan *newPlans, unsigned newThread,
                     unsigned newThreads) {
  execution = &newExecution;
  team = &newTeam;
  plans = newPlans;
  thread = newThread;
  threads = newThreads;
  tally = {};
  mergedBytes = expectedSlowUpdates = logLength = 0;
  hasStopped = hasLeft = false;
  runner = {};
  std::fill_n(acquaintances, IE_ACQUAINTANCES, ie_acquaintance());
  iterations = lastSlice = 0;
  constexpr double unlimited = 1e9;
  copyAllowance = execution->isPaced ? execution->stake / 2 : unlimited;
  for (Target &target : targets)
    target.reset(*this, /*keepsBlocks=*/!execution->dropsScratch);

  // Whoever updates in place may have to be waited for.
  const bool updatesInPlace =
      canTakeTurns() && mergesBy(ScatterRow::Merge::BySlices);
  mode = updatesInPlace ? Mode::Parallel : Mode::Atomic;
  isWary = isConfined();
  if (isOrdered()) {
    mode = Mode::Logging;
    isWary = true;
    // A thread that takes a chunk early would hold iterations out of order.
    if (thread == 0 || execution->traits & IE_DYNAMIC)
      return takeOrderedTurn();
  }
  // Other waits come at the first access.
  if (isConfined() && (isInspecting() || mode == Mode::Logging))
    for (Target &target : targets)
      target.watchAlso({0, UINTPTR_MAX / 2});
}

Target &Scatterer::openTarget(unsigned index, uintptr_t base) {
  Target &target = targets[index];
  target.base = isConfined() ? 0 : base;
  if (isInspecting() || isOrdered())
    return target;
  if (plans[index].kind >= 0)
    openWindow(target, plans[index]);
  if (target.hidesWindow)
    target.hideWindow();
  if (execution->dropsScratch)
    target.releaseUnused();
  return target;
}

void Scatterer::openWindow(Target &target, const TargetPlan &plan) {
  target.setAlgebra(plan.kind);
  // A move by part of an element would misalign the window.
  const uintptr_t moved =
      (target.base - plan.base) & -(uintptr_t(1) << (plan.kind & 3));
  const bool isDynamic = execution->traits & IE_DYNAMIC;
  const Range dense = (isDynamic ? plan.teamDense : plan.dense).shifted(moved);
  const uint64_t updates =
      isDynamic ? plan.teamUpdates / threads : plan.updates;
  Opening opening = {target,
                     plan,
                     dense,
                     plan.owned.shifted(moved),
                     updates,
                     thread,
                     mode == Mode::Parallel,
                     isConfined()};
  tally.accesses += updates;

  const double started =
      target.needsSetup(mergesBy(ScatterRow::Merge::BySegments), dense) ? now()
                                                                        : 0;
  if (target.overlapsExtent(dense))
    tally.misses += updates;
  else
    tally.isOutOfMemory |= !row().open(opening);
  expectedSlowUpdates += plan.updates - (opening.tookOwned ? plan.ownedUpdates
                                                           : plan.denseUpdates);
  if (!opening.tookOwned && updates > dense.size() / 2)
    target.warmWindow();
  if (started > 0) {
    const double seconds = now() - started;
    tally.setupSeconds += seconds;
    tally.isPartial |= (copyAllowance -= seconds) < 0;
  }
  if (isConfined())
    target.watchAlso(plan.teamSeen);
}

void *Scatterer::intervene(Target &target, Range range) {
  if (mode == Mode::Logging)
    return log(target, range.begin);
  if (mode == Mode::Alone)
    return nullptr;
  // A confined thread waits only for what it had not announced.
  if (isConfined() ? isInspecting() || !isPlanned(target, range)
                   : team->retreats.load(std::memory_order_relaxed))
    fallBack();
  return nullptr;
}

bool Scatterer::beforePlainUse(Target &target, Range range) {
  if (mode == Mode::Logging)
    takeOrderedTurn();
  else if (isConfined() && mode != Mode::Alone &&
           (isInspecting() || isPlanned(target, range)))
    takeTurn();
  return mode == Mode::Alone || !isConfined();
}

bool Scatterer::mayClaim(uintptr_t block) const {
  // An executor's claims would race with those of windows not yet opened.
  return mode == Mode::Parallel && (isInspecting() || threads == 1) &&
         claim(block, thread);
}

void Scatterer::noteCopy(double seconds) {
  copyAllowance -= seconds;
  runner.faultSeconds += seconds;
}

size_t Scatterer::copyBudget(uint64_t updatesSoFar) const {
  constexpr size_t leastBlocks = 128, updatesPerBlock = 64;
  if (hasStopped)
    return 0;
  return leastBlocks +
         (updatesSoFar + size_t(execution->trips) / threads) / updatesPerBlock;
}

bool Scatterer::stopDeferring() {
  if (mode == Mode::Logging)
    takeOrderedTurn();
  else if (mode != Mode::Alone && canTakeTurns() && !hasLeft)
    takeTurn();
  return mode == Mode::Alone;
}

void Scatterer::fallBack() {
  const bool isInPlace =
      std::any_of(targets.begin(), targets.end(),
                  [](const Target &target) { return target.hasBeenInPlace; });
  // The loop holds copies of the windows, so they cannot be closed for atomics.
  if (isConfined() ||
      (mode == Mode::Parallel && (!isInspecting() || isInPlace)))
    return takeTurn();
  if (mode != Mode::Parallel)
    return;
  for (Target &target : targets)
    target.leaveSharedMemory();
  mode = Mode::Atomic;
  team->retreats = true;
  stop();
  waitUntil([&] { return team->stopped == threads; });
}

void Scatterer::becomeIdle() {
  stop();
  ++team->idle;
}

void Scatterer::stop() {
  if (!std::exchange(hasStopped, true))
    ++team->stopped;
}

void Scatterer::takeTurn() {
  team->retreats = true;
  becomeIdle();
  waitUntil([&] {
    return team->idle == threads && !team->isTurnTaken.exchange(true);
  });
  if (!std::exchange(team->isMerged, true))
    for (unsigned other = 0; other < threads; ++other)
      for (Target &target : team->members[other].targets)
        target.drain({}, /*atomically=*/false);
  tally.misses += tally.accesses + !isInspecting();
  mode = Mode::Alone;
  if (isInspecting() && isConfined())
    deferNothing();
}

void Scatterer::deferNothing() {
  for (Target &target : targets)
    target.takeSharedMemory(/*keepsMissing=*/isInspecting() || hasCompany());
}

/// Ends this thread's updates through the executor, and gives up its turn.
void Scatterer::settle() {
  uint64_t slowUpdates = 0;
  for (Target &target : targets) {
    target.settle();
    slowUpdates += target.slowUpdates;
    // An inspection may only have sampled the updates.
    if (target.bins.hasOverflowed() && target.bins.isWhole() &&
        execution->isPaced) {
      TargetPlan &plan = plans[&target - targets.begin()];
      for (uint64_t *updates :
           {&plan.updates, &plan.denseUpdates, &plan.teamUpdates})
        *updates += *updates / 2;
      tally.isPartial = true;
    }
  }
  if (!isInspecting())
    tally.misses += slowUpdates - std::min(slowUpdates, expectedSlowUpdates);
  if (flushes() || mode == Mode::Alone)
    for (Target &target : targets)
      mergedBytes += target.drain({}, /*atomically=*/mode != Mode::Alone);
  if (mode == Mode::Alone)
    team->isTurnTaken = false;
  else
    becomeIdle();
  ++team->out;
}

bool Scatterer::finish() {
  if (isOrdered()) {
    if (mode == Mode::Logging)
      takeOrderedTurn();
    ++team->turn;
    return false;
  }
  if (!hasLeft)
    settle();
  team->pace.finish(runner);
  if (!execution->isExclusive)
    plan();
  return !flushes();
}

void Scatterer::plan() {
  if (isInspecting() && team->pace.hasExecutedToEnd())
    planTargets(*team, thread, threads, plans);
}

/// Equal parts of the first target, so that a thread merges what a static loop
/// over that array will next give it.
Slices Scatterer::mergeSlices(unsigned share, unsigned shares) const {
  Range all;
  for (unsigned other = 0; other < threads; ++other) {
    const Target &target = team->members[other].targets[0];
    all = all.joined(target.deferred()).joined(target.window());
  }
  if (mergesBy(ScatterRow::Merge::BySegments))
    return {0, Bins::largestSegmentBytes, share, shares};
  all = all.widenedTo(blockBytes);
  const size_t blocks = (all.size() / blockBytes + shares - 1) / shares;
  return {all.begin, std::max<size_t>(blocks, 1) * blockBytes, share, shares};
}

/// Applies all threads' bins for a segment together, while it is in the cache.
void Scatterer::mergeBins(const Slices &slices) {
  for (size_t index = 0; index < targets.size(); ++index) {
    const Range binned = targets[index].bins.range();
    slices.forEachIn(binned, [&](Range part) {
      if (plans[index].teamUpdates > binned.size() / cacheLine)
        warm(part);
      for (unsigned other = 0; other < threads; ++other)
        team->members[other].targets[index].bins.apply(
            part, /*atomically=*/hasCompany());
    });
  }
}

void Scatterer::mergeShare(unsigned share, unsigned shares) {
  if (team->isMerged)
    return;
  const Slices slices = mergeSlices(share, shares);
  mergeBins(slices);
  for (unsigned other = 0; other < threads; ++other)
    for (Target &target : team->members[other].targets)
      mergedBytes += target.drain(slices, /*atomically=*/hasCompany());
}

void Scatterer::merge() {
  if (!team->leavers &&
      (team->pace.hasExecutedToEnd() || team->pace.hasRetreated()))
    mergeShare(thread, threads);
  plan();
}

void Scatterer::release() {
  targets.showAll();
  for (Target &target : targets) {
    target.reset(*this, /*keepsBlocks=*/false);
    target.releaseUnused();
  }
  logEntries.release();
}

} // namespace ie

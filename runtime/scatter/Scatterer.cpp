#include "scatter/Scatterer.h"
#include "Gate.h"
#include "scatter/Planner.h"

namespace ie {
namespace {
constexpr unsigned logTargetShift = 56;
} // namespace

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
  hasStopped = false;
  // Another strategy needs other blocks, and an inspector the most.
  const bool keepsBlocks =
      std::exchange(lastStrategy, strategy()) == strategy() && !isInspecting();
  for (Target &target : targets)
    target.reset(*this, keepsBlocks);

  // Whoever updates in place may have to be waited for.
  const bool updatesInPlace = canTakeTurns() &&
                              strategy() != Strategy::Buffer &&
                              strategy() != Strategy::Binning;
  mode = updatesInPlace ? Mode::Parallel : Mode::Atomic;
  isWary = isConfined();
  if (strategy() == Strategy::Ordered) {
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
  if (isInspecting() || strategy() == Strategy::Ordered)
    return target;
  if (plans[index].kind >= 0)
    openWindow(target, plans[index]);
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
  const bool isOwner = strategy() == Strategy::Owner && mode == Mode::Parallel;
  // In the cache, a copy is faster: its loads and stores do not collide with
  // the inputs'.
  const bool savesCopy = strategy() == Strategy::Private && thread == 0 &&
                         mode == Mode::Parallel &&
                         dense.size() > coreCacheBytes() / 4;
  tally.accesses += updates;
  expectedSlowUpdates +=
      plan.updates - (isOwner ? plan.ownedUpdates : plan.denseUpdates);

  const double started = target.needsSetup(strategy(), dense) ? now() : 0;
  if (target.overlapsExtent(dense))
    tally.misses += updates;
  else if (isOwner)
    target.useInPlace(claimRun(plan.owned.shifted(moved), thread));
  else if (savesCopy)
    target.useInPlace(claimRun(dense, thread));
  else if (strategy() == Strategy::Binning && !isConfined())
    tally.isOutOfMemory |= !target.useBins(dense, updates);
  else
    tally.isOutOfMemory |= !target.useCopy(dense);
  if (!isOwner && updates > dense.size() / 2)
    target.warmWindow();
  if (started > 0)
    tally.setupSeconds += now() - started;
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
  else if (mode != Mode::Alone && canTakeTurns())
    takeTurn();
  return mode == Mode::Alone;
}

void Scatterer::fallBack() {
  // The loop holds copies of the windows, so they cannot be closed for atomics.
  if (isConfined() || (mode == Mode::Parallel && !isInspecting()))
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

void Scatterer::takeOrderedTurn() {
  waitUntil([&] { return team->turn == thread; });
  for (size_t i = 0; i < logLength; ++i) {
    const ie_queued &entry = logEntries.data<ie_queued>()[i];
    ie_queued plain = {entry.ie_at & ((uintptr_t(1) << logTargetShift) - 1),
                       entry.ie_value};
    const Algebra &algebra = *targets[entry.ie_at >> logTargetShift].algebra;
    if (hasCompany())
      algebra.drainAtomically(memoryAt(plain.ie_at), &plain.ie_value,
                              algebra.size);
    else
      algebra.applyQueued(&plain, 1);
  }
  mode = Mode::Alone;
  deferNothing();
}

void Scatterer::deferNothing() {
  for (Target &target : targets)
    target.takeSharedMemory(/*keepsMissing=*/isInspecting() || hasCompany());
}

void *Scatterer::log(Target &target, uintptr_t at) {
  const size_t bytes = (logLength + 1) * sizeof(ie_queued);
  if (team->turn.load(std::memory_order_relaxed) == thread ||
      !(execution->traits & IE_REPLAYABLE) || uint64_t(at) >> logTargetShift ||
      (bytes > logEntries.size() && !logEntries.reserve(2 * bytes))) {
    takeOrderedTurn();
    return hasCompany() ? nullptr : memoryAt(at);
  }
  if (!target.deferred().contains(at))
    target.watchAlso({at, at + 1});
  ie_queued &entry = logEntries.data<ie_queued>()[logLength++];
  entry = {at | uint64_t(&target - targets.begin()) << logTargetShift,
           target.algebra->identity};
  return &entry.ie_value;
}

bool Scatterer::finish() {
  if (strategy() == Strategy::Ordered) {
    if (mode == Mode::Logging)
      takeOrderedTurn();
    ++team->turn;
    return false;
  }
  uint64_t slowUpdates = 0;
  for (Target &target : targets) {
    target.settle();
    slowUpdates += target.slowUpdates;
  }
  if (!isInspecting())
    tally.misses += slowUpdates - std::min(slowUpdates, expectedSlowUpdates);

  const bool flushes =
      !execution->isExclusive || strategy() == Strategy::Buffer;
  if (flushes || mode == Mode::Alone)
    for (Target &target : targets)
      mergedBytes += target.drain({}, /*atomically=*/mode != Mode::Alone);
  if (!execution->isExclusive && isInspecting())
    planTargets(*team, thread, threads, plans);
  if (mode == Mode::Alone)
    team->isTurnTaken = false;
  else
    becomeIdle();
  return !flushes;
}

/// Equal parts of the first target, so that a thread merges what a static loop
/// over that array will next give it.
Slices Scatterer::mergeSlices() const {
  Range all;
  for (unsigned other = 0; other < threads; ++other) {
    const Target &target = team->members[other].targets[0];
    all = all.joined(target.deferred()).joined(target.window());
  }
  if (strategy() == Strategy::Binning)
    return {0, Bins::largestSegmentBytes, thread, threads};
  all = all.widenedTo(blockBytes);
  const size_t blocks = (all.size() / blockBytes + threads - 1) / threads;
  return {all.begin, std::max<size_t>(blocks, 1) * blockBytes, thread, threads};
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

void Scatterer::merge() {
  if (!team->isMerged) {
    const Slices slices = mergeSlices();
    mergeBins(slices);
    for (unsigned other = 0; other < threads; ++other)
      for (Target &target : team->members[other].targets)
        mergedBytes += target.drain(slices, /*atomically=*/hasCompany());
  }
  if (isInspecting())
    planTargets(*team, thread, threads, plans);
}

void Scatterer::release() {
  for (Target &target : targets) {
    target.reset(*this, /*keepsBlocks=*/false);
    target.releaseUnused();
  }
  logEntries.release();
}

} // namespace ie

// Scatterer: between two slices.

#include "Gate.h"
#include "scatter/Scatterer.h"

namespace ie {

long Scatterer::nextSlice() {
  // Merging and freeing a copy, at the speed of memory.
  constexpr double secondsPerBlock = blockBytes * 0.1e-9;
  double owed = execution->scatter.timesOriginal ? tally.setupSeconds : 0;
  for (const Target &target : targets)
    owed += double(target.blocks.copies()) * secondsPerBlock;
  long slice = team->pace.next(runner, threads, owed);
  if (isInspecting() && slice > 0)
    slice = countIterations(slice);
  if (execution->isPaced)
    copyAllowance = runner.spare / 2;
  if (slice == restAsWritten)
    leave();
  return slice;
}

/// An inspector's window counts nothing, so its updates are reckoned from those
/// of the iterations before it opened.
long Scatterer::countIterations(long slice) {
  iterations += lastSlice;
  for (Target &target : targets)
    target.noteIterations(iterations);
  lastSlice = std::min(slice, iterations / 2 + 1);
  return execution->isPaced ? runner.stride.shorten(lastSlice) : lastSlice;
}

/// Applies all that is deferred, so that the rest can run as written.
void Scatterer::leave() {
  hasLeft = true;
  if (!canTakeTurns()) {
    for (Target &target : targets) {
      target.settle();
      mergedBytes += target.drain({}, /*atomically=*/true);
    }
    return team->pace.noteRetreated();
  }
  const unsigned share = team->leavers++;
  settle();
  waitUntil([&] { return team->out == threads; });
  mergeShare(share, team->leavers);
  if (++team->merged == team->leavers)
    team->pace.noteRetreated();
  waitUntil([&] { return team->merged == team->leavers; });
}

} // namespace ie

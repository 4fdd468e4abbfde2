// Target: an inspection that has seen enough goes on in a window, uncounted.

#include "scatter/Scatterer.h"

namespace ie {

size_t Target::bytesToCopyHull() const {
  return seen.size() - std::min({seen.size(), filledBytes, copy.size()});
}

/// Goes on in a copy of the hull, once that seems to hold all that is to come.
void Target::endSamplingIfSaturated() {
  if (!copied.empty() || scatterer->runsAlone() ||
      (sampling.ended > 0 && !sampling.isInPlace) ||
      (sampling.isInPlace && 2 * window().size() > seen.size()))
    return;
  const size_t seenBytes = blocks.size() * blockBytes;
  const bool isQuiet =
      slowUpdates - sampling.atLastBlock >=
          std::max<uint64_t>(1 << 15, 64 * blocks.size()) &&
      seen.size() <= std::min(2 * seenBytes, 8 * coreCacheBytes());
  // Updates at random find their hull long before they have met each block.
  constexpr size_t fewestSampled = 4096, sparsestSample = 8;
  const bool isSampled =
      isSpread && slowUpdates >= fewestSampled &&
      seen.size() <= sparsestSample * seenBytes &&
      4 * blocks.copies() < blocks.size() &&
      scatterer->repaysCopy(seen.size(), sampling.updatesPerIteration);
  if (!(isQuiet || isSampled) || overlapsExtent(seen) ||
      !scatterer->stakeCopy(bytesToCopyHull()) || !useCopy(seen) ||
      copied.empty())
    return;
  sampling.isInPlace = false;
  endSampling();
}

void Target::endSampling() {
  if (sampling.ended > 0)
    return;
  sampling.ended = now();
  sampling.updates = slowUpdates - sampling.atLastBlock;
}

/// Settles a full queue. If it was nearly all for one run of blocks that this
/// thread has claimed, those become the window.
void Target::settleAndFollow(uintptr_t at) {
  constexpr size_t sampled = 32, mostOutside = 2;
  uintptr_t addresses[sampled];
  for (size_t i = 0; i < sampled; ++i)
    addresses[i] = queued[i * 7].ie_at;
  settle();
  if (!scatterer->followsClaims() || sampling.updatesPerIteration == 0 ||
      !copied.empty() || --sampling.queuesToWait > 0)
    return;
  const Range run = claimedAround(at);
  // Finding a run costs a look for each block.
  sampling.queuesToWait = 1 + int(run.size() / blockBytes / 64);
  if (size_t(
          std::count_if(addresses, addresses + sampled, [&](uintptr_t address) {
            return !run.contains(address);
          })) > mostOutside)
    return;
  sampling.isInPlace = hasBeenInPlace = true;
  endSampling();
  useInPlace(run);
  seen = seen.joined(run);
}

/// The blocks around `at` that this thread has claimed, less any declared
/// extent.
Range Target::claimedAround(uintptr_t at) {
  const auto isClaimed = [&](uintptr_t address) {
    const Block *block = blocks.find(address >> blockBits);
    return block && block->storage && !block->isPrivate();
  };
  if (!isClaimed(at))
    return {};
  Range run = Range{at, at + 1}.widenedTo(blockBytes);
  const Range known = window().widenedTo(blockBytes);
  while (isClaimed(run.begin - 1))
    run.begin = run.begin == known.end ? known.begin : run.begin - blockBytes;
  while (isClaimed(run.end))
    run.end = run.end == known.begin ? known.end : run.end + blockBytes;
  return run.within(gapAround(at));
}

/// Widens the window to a block that was just claimed beside it.
void Target::followClaims(uintptr_t at) {
  if (!scatterer->followsClaims())
    return;
  if (const Range run = claimedAround(at); run.contains(ie_head.ie_begin)) {
    useInPlace(run);
    seen = seen.joined(run);
  }
}

/// Threads that inspect in turn should be quick, and need little but the hull.
void Target::inspectOnlyOutsideHull() {
  if (!scatterer->isInspecting() || ie_head.ie_watchBytes ||
      seen.size() > widestGap || overlapsExtent(seen))
    return;
  useInPlace(seen);
  sampling.isInPlace = false;
  sampling.atLastBlock = slowUpdates;
  endSampling();
}

} // namespace ie

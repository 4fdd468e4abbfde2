// One thread's way to one array that the loop scatters to.
//
// An update goes to the first of these that takes it: the window (in place, or
// a dense private copy), the bins, a block that the thread claimed or copied,
// an atomic. A strategy only chooses the window and the bins, so a plan that is
// wrong costs time and nothing else.
#pragma once

#include "order/Trace.h"
#include "scatter/Bins.h"
#include "scatter/BlockTable.h"
#include "scatter/TargetPlan.h"
#include <ie/scatter.h>

namespace ie {

class Scatterer;

/// Deals the address space out to a team, for a merge without atomics.
class Slices {
public:
  /// Everything goes to one thread.
  Slices() = default;
  /// Slice 0 starts at `origin`. Both are multiples of blockBytes.
  Slices(uintptr_t origin, size_t sliceBytes, unsigned thread, unsigned threads)
      : sliceBytes(sliceBytes), period(sliceBytes * threads),
        phase((origin + sliceBytes * thread) % period) {}

  /// Visits this thread's parts of `range`.
  template <class Visit> void forEachIn(Range range, Visit visit) const {
    if (!period)
      return visit(range);
    for (uintptr_t at = range.begin; at < range.end;) {
      const size_t into = (at + period - phase) % period;
      if (into < sliceBytes)
        visit(Range{at, std::min(range.end, at + sliceBytes - into)});
      at += period - into;
    }
  }

private:
  size_t sliceBytes = 0, period = 0, phase = 0;
};

class Target : public ie_target {
public:
  /// Forgets the last execution. Every update misses until a window is set.
  void reset(Scatterer &owner, bool keepsBlocks);
  void setAlgebra(int newKind);
  void addExtent(Range extent) { extents[extentCount++] = extent; }
  /// The widest range around `at` that no declared extent overlaps.
  Range gapAround(uintptr_t at) const;
  bool overlapsExtent(Range range) const {
    return !range.empty() && gapAround(range.begin).end < range.end;
  }
  /// True if the strategy's memory is yet to be allocated.
  bool needsSetup(bool usesBins, Range range) const {
    return usesBins ? !bins.isWhole()
                    : std::min(copy.size(), filledBytes) < range.size() ||
                          copyAlgebra != algebra;
  }
  void useInPlace(Range range);
  /// There is no window either, if filling it would take more than the stake.
  [[nodiscard]] bool useCopy(Range range);
  /// Fetches the window if it fits the cache: other cores hold it after a
  /// merge.
  void warmWindow() const;
  [[nodiscard]] bool useBins(Range range, uint64_t updates);
  /// From now on, no block is updated in place. There must be no window.
  void leaveSharedMemory();
  /// From now on, nothing is deferred. There must be no copy.
  void takeSharedMemory(bool keepsMissing);
  /// From now on, each update is atomic, and made at once. All that was
  /// deferred must have been applied.
  void close();
  void identify(const long *table, const char *classes);
  void watchAlso(Range range);
  /// Gives back the copy or the bins, unless this execution uses them.
  void releaseUnused();

  /// Memory for the updates of a row, or null if they must be made singly.
  void *holdRow(Range range, int newKind);

  /// The new memory that a copy of all that it has seen would take.
  size_t bytesToCopyHull() const;
  void noteIterations(long iterations) {
    if (sampling.ended == 0 && iterations > 0)
      sampling.updatesPerIteration =
          double(slowUpdates + uint64_t(ie_queue - queued)) /
          double(iterations);
  }

  /// The window's updates go through the queue, for a trace to hear of them.
  void hideWindow();
  /// An inspector opens no window meanwhile. Null shows a hidden one again.
  void tellTo(Trace *listener);
  void tellQueued() {
    for (; trace && told < ie_queue; ++told)
      trace->note(told->ie_at);
  }

  /// Sends the queued updates on, and the one that may wait for its atomic.
  void settle();
  /// Applies this thread's share of what is deferred, and returns the bytes of
  /// private copies that it read.
  size_t drain(const Slices &slices, bool atomically);

  Range window() const {
    return {ie_head.ie_begin, ie_head.ie_begin + ie_head.ie_bytes};
  }
  Range deferred() const {
    return {ie_head.ie_watchBegin,
            ie_head.ie_watchBegin + ie_head.ie_watchBytes};
  }

  int kind = -1;
  const Algebra *algebra = nullptr;
  uintptr_t base = 0;
  Bins bins;
  BlockTable blocks;
  Range seen; ///< The addresses that went to blocks or atomics.
  uint64_t slowUpdates = 0;
  /// The updates have met many blocks, with few in each.
  bool isSpread = false;
  bool hidesWindow = false;    ///< Once it has one.
  bool hasBeenInPlace = false; ///< An inspector's window has.
  /// An inspection that stops meeting new blocks goes on in a window,
  /// uncounted.
  struct Sampling {
    /// From the last new block to the window.
    double started = 0, ended = 0;
    uint64_t updates = 0; ///< 0 if there was no time to sample.
    uint64_t atLastBlock = 0;
    double updatesPerIteration = 0; ///< Before the window; 0 if unknown.
    int queuesToWait = 0;
    bool isInPlace = false; ///< The window follows the blocks that it claims.
  } sampling;

private:
  static void *missWindow(ie_target *self, ie_address at, int kind) noexcept;
  static void resolve(ie_view *self, ie_address at, ie_size bytes) noexcept;
  void *slotFor(uintptr_t at);
  void *updateAtOnce(bool negates);
  void *slotInBlock(Range range);
  Block *admit(uintptr_t number);
  bool makeCopy(Block &block);
  void settlePending();
  void queueAround(uintptr_t at);
  void endSamplingIfSaturated();
  void followClaims(uintptr_t at);
  void settleAndFollow(uintptr_t at);
  Range claimedAround(uintptr_t at);
  void endSampling();
  void inspectOnlyOutsideHull();
  ie_queued *sendToWindow(ie_queued *first, ie_queued *last);
  void sendToBlocks(ie_queued *first, ie_queued *last);

  Scatterer *scatterer = nullptr;
  uintptr_t pendingAt = 0;
  uint64_t pending = 0;
  ie_queued queued[256];
  Range hidden;
  Trace *trace = nullptr;
  const ie_queued *told = nullptr;

  /// No update that falls into one of these is deferred.
  Range extents[IE_MOST_EXTENTS + 1];
  unsigned extentCount = 0;
  /// Between executions the copy holds only the identity of `copyAlgebra`.
  Buffer copy;
  const Algebra *copyAlgebra = nullptr;
  size_t filledBytes = 0;
  Range copied;
  char *copyStorage = nullptr;
};

} // namespace ie

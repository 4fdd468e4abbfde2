// One thread's part in a scatter: its targets, and its dealings with the team.
#pragma once

#include "Execution.h"
#include "scatter/Target.h"

namespace ie {

class Scatterer;

/// What an inspection saw of all targets together.
struct ScatterSurvey {
  bool isExclusive;
  unsigned threads;
  uint64_t updates;
  double ownedShare; ///< Of the updates: those to the thread's own blocks.
  size_t copyBytes,
      cacheBytes; ///< The whole team's copies, and a core's cache.

  /// A merge costs a line about as much as half an atomic.
  bool repaysCopies() const { return updates >= copyBytes / cacheLine / 2; }
  /// With nearly everything owned, copies would only add memory, unless small.
  bool mayShare() const {
    constexpr double nearlyAll = 0.98;
    return isExclusive &&
           (ownedShare < nearlyAll || (threads > 1 && copyBytes < cacheBytes));
  }
};

/// One thread's target, about to get its window.
struct Opening {
  Target &target;
  const TargetPlan &plan;
  Range dense, owned; ///< As planned, where the array is now.
  uint64_t updates;
  unsigned thread;
  bool mayClaim, isConfined;
  bool tookOwned = false; ///< The window is `owned`, and not `dense`.
};

struct ScatterRow : Row {
  Promise (*rate)(const ScatterSurvey &);
  /// False if there is no memory.
  bool (*open)(Opening &);
  enum class Merge : uint8_t {
    BySlices,   ///< Each thread takes a slice; some may have updated in place.
    BySegments, ///< Of the bins.
    Alone,      ///< Each applies its own with atomics, with no barrier.
  } merge = Merge::BySlices;
};

inline bool scattersAsTeam(const ie_site &loop, bool isSolo) {
  return loop.ie_targets && !isSolo;
}

struct ScatterTeam {
  void reset() {
    retreats = isTurnTaken = isMerged = false;
    stopped = idle = turn = 0;
  }

  Array<Scatterer> members;
  /// A thread found no memory for an update, and waits for the others to stop.
  alignas(cacheLine) std::atomic<bool> retreats;
  /// Threads that will make no more updates in place until it is their turn.
  alignas(cacheLine) std::atomic<unsigned> stopped;
  std::atomic<unsigned> idle; ///< Those that make no atomic ones either.
  std::atomic<unsigned> turn; ///< In deterministic mode.
  std::atomic<bool> isTurnTaken;
  bool isMerged;
};

class alignas(cacheLine) Scatterer {
public:
  /// `plans` has one entry for each target.
  void open(const Execution &execution, ScatterTeam &team, TargetPlan *plans,
            unsigned thread, unsigned threads);
  Target &openTarget(unsigned index, uintptr_t base);
  /// True if the team must pass a barrier, and then merge.
  bool finish();
  void merge();
  void release();

  Array<Target> targets;
  Tally tally;
  size_t mergedBytes = 0;

  // What a Target asks when an update misses its window.

  bool needsAttention() const {
    return isWary || team->retreats.load(std::memory_order_relaxed);
  }
  /// Gives the slot for an update, or null to let the target go on.
  void *intervene(Target &target, Range range);
  /// Waits for the other threads if a plain use of `range` must. False if the
  /// target has nothing to apply for it.
  bool beforePlainUse(Target &target, Range range);
  bool isInspecting() const { return execution->scatter.step == Step::Inspect; }
  /// A queued update is dealt with later, when it may be too late to wait.
  bool mayQueue() const { return !isWary; }
  bool holdsRows() const { return mode != Mode::Logging; }
  bool runsAlone() const { return mode == Mode::Alone; }
  bool mayClaim(uintptr_t block) const;
  size_t copyBudget(uint64_t updatesSoFar) const;
  bool hasCompany() const { return execution->hasCompany; }
  bool canAvoidDeferring() const {
    return execution->givesOperands || canTakeTurns();
  }
  /// Waits until this thread may make all further misses in place. False if it
  /// never may: the update must then be atomic, and made at once.
  bool stopDeferring();
  /// Makes it safe to apply a deferred update to an element that another thread
  /// may own.
  void beforeForeignUpdate() {
    if (mode == Mode::Parallel)
      takeTurn();
  }
  /// Makes it safe to go on without a copy of some block.
  void fallBack();

private:
  enum class Mode : uint8_t {
    Parallel, ///< In place where the thread has claimed, else in copies.
    Atomic,   ///< In copies, else with atomics.
    Logging,  ///< In a log, until the threads before it are done.
    Alone,    ///< Misses are not deferred, while the others wait or are done.
  };

  Strategy strategy() const { return execution->scatter.strategy; }
  /// There is none while inspecting.
  const ScatterRow &row() const {
    return static_cast<const ScatterRow &>(rowOf(strategy()));
  }
  bool mergesBy(ScatterRow::Merge merge) const {
    return merge ==
           (isInspecting() ? ScatterRow::Merge::BySlices : row().merge);
  }
  bool isOrdered() const { return hasTrait(strategy(), Row::KeepsOrder); }
  /// A read under a lock may be of a target. Such a read must see every
  /// thread's updates, so threads run together only while updates stay inside
  /// the planned range and reads outside it; after that they take turns.
  bool isConfined() const { return execution->traits & IE_LOCKED_READS; }
  bool isPlanned(const Target &target, Range range) const {
    return !plans[&target - targets.begin()].teamSeen.within(range).empty();
  }
  bool canTakeTurns() const {
    return execution->isExclusive && !hasCompany() &&
           !(execution->traits & IE_HOLDS_BARRIER);
  }
  void openWindow(Target &target, const TargetPlan &plan);
  void stop();
  void becomeIdle();
  void takeTurn();
  void takeOrderedTurn();
  void deferNothing();
  void *log(Target &target, uintptr_t at);
  Slices mergeSlices() const;
  void mergeBins(const Slices &slices);

  const Execution *execution = nullptr;
  ScatterTeam *team = nullptr;
  TargetPlan *plans = nullptr;
  unsigned thread = 0, threads = 1;
  Mode mode = Mode::Atomic;
  bool isWary = false, hasStopped = false;
  Strategy lastStrategy = Strategy::Original;
  uint64_t expectedSlowUpdates = 0;
  /// Of ie_queued, with the target in each address's top byte.
  Buffer logEntries;
  size_t logLength = 0;
};

} // namespace ie

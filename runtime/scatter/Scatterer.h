// One thread's part in a scatter: its targets, and its dealings with the team.
#pragma once

#include "scatter/Pace.h"
#include "scatter/Target.h"
#include <ie/virtual.h>

namespace ie {

class Scatterer;

/// What an inspection saw of all targets together.
struct ScatterSurvey {
  bool isExclusive;
  bool hasRoute; ///< So the updates meet their lines in the cache.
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
  /// The new memory that the team needs.
  size_t (*bytes)(const ScatterSurvey &);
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
  void reset(const Execution &execution, long iterations) {
    retreats = isTurnTaken = hasOpenedGate = isMerged = false;
    stopped = idle = turn = out = leavers = merged = 0;
    pace.start(execution, iterations, canTakeTurns(execution));
  }
  static bool canTakeTurns(const Execution &execution) {
    return execution.isExclusive && !execution.hasCompany &&
           !(execution.traits & IE_HOLDS_BARRIER);
  }

  Array<Scatterer> members;
  /// A thread found no memory for an update, and waits for the others to stop.
  alignas(cacheLine) std::atomic<bool> retreats;
  /// Threads that will make no more updates in place until it is their turn.
  alignas(cacheLine) std::atomic<unsigned> stopped;
  std::atomic<unsigned> idle; ///< Those that make no atomic ones either.
  std::atomic<unsigned> turn; ///< In deterministic mode.
  std::atomic<bool> isTurnTaken;
  std::atomic<bool> hasOpenedGate; ///< Before the end, for a stranger.
  bool isMerged;
  /// Threads that are done with the executor; those of them that have
  /// iterations left, to run as written; and those of these that have merged
  /// their share.
  std::atomic<unsigned> out, leavers, merged;
  Pace pace;
};

class alignas(cacheLine) Scatterer {
public:
  /// `plans` has one entry for each target.
  void open(const Execution &execution, ScatterTeam &team, TargetPlan *plans,
            unsigned thread, unsigned threads);
  Target &openTarget(unsigned index, uintptr_t base);
  long nextSlice();
  /// True if the team must pass a barrier, and then merge.
  bool finish();
  void merge();
  void release();

  Array<Target> targets;
  Tally tally;
  size_t mergedBytes = 0;
  /// Those of an inspection, to within a fifth; 0 if the loop has no slices.
  long inspectedIterations() const { return iterations + lastSlice / 2; }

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
  /// True if the block can be left to atomics.
  bool mayShare(uintptr_t block) const {
    return !isConfined() &&
           (mode != Mode::Parallel || (isInspecting() && shareBlock(block)));
  }
  bool affordsCopy(size_t bytes) const {
    return copyAllowance > secondsToTouch(bytes);
  }
  /// True if the updates to come will meet each line of a copy a few times.
  bool repaysCopy(size_t bytes, double updatesPerIteration) const {
    return execution->isPaced &&
           updatesPerIteration * double(team->pace.iterationsInAll()) >=
               2.0 * threads * double(bytes) / cacheLine;
  }
  /// Gives one copy all that the stake can spare, if that is enough.
  bool stakeCopy(size_t bytes) {
    if (!execution->isPaced)
      return true;
    if (runner.spare <= secondsToTouch(bytes))
      return false;
    copyAllowance = std::exchange(runner.spare, 0) * 1.5;
    return true;
  }
  /// For a new block. A thread alone can claim it at no cost.
  bool prefersAtomics(bool isLocal, size_t copyBytes) const {
    return execution->isPaced &&
           (mode == Mode::Parallel ? threads > 1 && !isLocal
                                   : !isLocal || !affordsCopy(copyBytes));
  }
  /// A block that is left to atomics gets a copy once they have cost as much.
  bool hasEarnedCopy(const Block &block, const BlockTable &table) const {
    constexpr uint64_t updatesPerCopy = 256;
    return block.updates % updatesPerCopy == 0 && execution->isPaced &&
           !hasStopped && affordsCopy(table.bytesOfNextCopy());
  }
  void noteCopy(double seconds);
  /// When setting up must end, to leave some of the stake.
  double setupDeadline() const { return now() + copyAllowance; }
  bool followsClaims() const { return mode == Mode::Parallel && !isConfined(); }
  size_t copyBudget(uint64_t updatesSoFar) const;
  bool hasCompany() const {
    return execution->hasCompany ||
           team->hasOpenedGate.load(std::memory_order_relaxed);
  }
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
  /// As ie_identify.
  void identify(const long *table, const char *classes);
  ie_acquaintance acquaintances[IE_ACQUAINTANCES] = {};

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
  /// Each thread applies its own updates, with no barrier.
  bool flushes() const {
    return !execution->isExclusive || mergesBy(ScatterRow::Merge::Alone);
  }
  bool isOrdered() const { return hasTrait(strategy(), Row::KeepsOrder); }
  /// A read under a lock may be of a target. Such a read must see every
  /// thread's updates, so threads run together only while updates stay inside
  /// the planned range and reads outside it; after that they take turns.
  bool isConfined() const { return execution->traits & IE_LOCKED_READS; }
  bool isPlanned(const Target &target, Range range) const {
    return !plans[&target - targets.begin()].teamSeen.within(range).empty();
  }
  bool canTakeTurns() const { return ScatterTeam::canTakeTurns(*execution); }
  void openWindow(Target &target, const TargetPlan &plan);
  void stop();
  void settle();
  long countIterations(long slice);
  void leave();
  void leaveForStranger();
  void takeTurnForStranger();
  void openGate();
  void plan();
  void mergeShare(unsigned share, unsigned shares);
  void becomeIdle();
  void takeTurn();
  void takeOrderedTurn();
  void deferNothing();
  void *log(Target &target, uintptr_t at);
  Slices mergeSlices(unsigned share, unsigned shares) const;
  void mergeBins(const Slices &slices);

  const Execution *execution = nullptr;
  ScatterTeam *team = nullptr;
  TargetPlan *plans = nullptr;
  unsigned thread = 0, threads = 1;
  Mode mode = Mode::Atomic;
  bool isWary = false, hasStopped = false;
  bool hasLeft = false; ///< It has gone over to the body as written.
  Pace::Runner runner = {};
  long iterations = 0, lastSlice = 0; ///< Of an inspection.
  double copyAllowance = 0; ///< Seconds that new copies may take in this slice.
  uint64_t expectedSlowUpdates = 0;
  /// Of ie_queued, with the target in each address's top byte.
  Buffer logEntries;
  size_t logLength = 0;
};

} // namespace ie

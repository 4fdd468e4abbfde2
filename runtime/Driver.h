// Runs one loop for one team at a time: keeps its plans, and the lanes that its
// threads work through.
#pragma once

#include "gather/Source.h"
#include "scatter/Scatterer.h"

namespace ie {
class Driver;
struct Site;
} // namespace ie

struct alignas(ie::cacheLine) ie_lane {
  ie::Driver *driver = nullptr;
  unsigned thread = 0, threads = 0;
  ie::Scatterer *scatterer = nullptr;
  ie::Array<ie::Source> sources;
  double probeSeconds = 0;
};

namespace ie {

/// All that is known of one pattern: a loop over certain index arrays.
struct Plan {
  uint64_t key = 0;
  uint64_t uses = 0;
  double lastUsed = 0;
  Policy scatter, gather;
  bool isCyclic = false;
  Array<TargetPlan> targets; ///< Thread by thread.
  Array<SourcePlan> sources;
};

struct Request {
  const ie_site *loop;
  ie_pattern pattern;
  unsigned threads;
  bool isSolo;
  bool avoidsOriginal;
  /// The path is not valid yet, but may become so: only time the original.
  bool onlyObserves;
  bool givesOperands;
};

/// What the statistics hear of an execution.
struct Summary {
  Step step = Step::Original;
  Strategy choice = Strategy::Original;
  Motive motive = Motive::InvalidPath;
  uint64_t misses = 0, mergedBytes = 0;
  double savedSeconds = 0;
};

class Driver {
public:
  /// Compilers add a chunk for each thread to the count, in the loop's own
  /// type.
  static constexpr long mostTripsToWiden = 1L << 29;

  bool tryLock() {
    return !isBusy.load(std::memory_order_relaxed) &&
           !isBusy.exchange(true, std::memory_order_acquire);
  }
  void unlock() { isBusy.store(false, std::memory_order_release); }

  /// True if this execution is too brief to be worth even a timing.
  bool skips(long trips) {
    const unsigned left = skipsLeft.load(std::memory_order_relaxed);
    if (!left || trips / 2 > skippedTrips.load(std::memory_order_relaxed))
      return false;
    skipsLeft.store(left - 1, std::memory_order_relaxed);
    return true;
  }

  // With the lock held. `begin` gives the copy to run, or 0 for the original.
  int begin(Site &site, const Request &request);
  int beginOrdered(Site &site, const Request &request);
  Summary end(double seconds);
  /// Frees the plans that were last used before `time`.
  void evict(double time);

  // By each thread of the team.
  ie_lane &openLane(unsigned thread, unsigned threads);
  ie_source &openSource(ie_lane &lane, unsigned index, bool mayCopy);
  bool finishLane(ie_lane &lane);
  long chunk(const ie_lane &lane, long written) const;

  bool isExclusive() const { return execution.isExclusive; }
  /// The original runs because only it is right in company.
  bool isKeptByCompany() const {
    return execution.hasCompany && !execution.isExclusive;
  }
  std::atomic<bool> hasRun;

private:
  Plan *findPlan(const Request &request);
  bool createPlan(Plan &plan, const Request &request, const Plan *elder);
  bool createLanes(unsigned threads);
  bool keepGate(const Request &request, bool inspects, bool orders);
  void recordScatter(Outcome outcome);
  void recordGather(Outcome outcome);
  bool isImbalanced() const;
  void skipIfBrief(double seconds);
  void releaseScratch();

  std::atomic<bool> isBusy;
  std::atomic<unsigned> skipsLeft;
  std::atomic<long> skippedTrips;

  Site *site = nullptr;
  Array<Plan> plans;
  Plan *plan = nullptr;
  /// Plans in a row that were evicted after a single use.
  unsigned churn = 0;
  bool isObserving = false;
  double previousUse = 0; ///< Of the current plan.

  Execution execution;
  Array<ie_lane> lanes;
  ScatterTeam team;
};

} // namespace ie

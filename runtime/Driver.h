// Runs one loop for one team at a time: asks its plan's policy what to do,
// lends the team a crew, and enters the outcome in the ledgers.
#pragma once

#include "Crew.h"
#include "Plans.h"
#include "flags/Count.h"
#include <ie/frame.h>

namespace ie {

struct Site;

/// What the statistics hear of an execution.
struct Summary {
  Step step = Step::Original;
  Strategy choice = Strategy::Original;
  Motive motive = Motive::InvalidPath;
  uint64_t misses = 0, mergedBytes = 0;
  /// None if an executor ran, and the original has never been timed.
  std::optional<double> savedSeconds = 0;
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

  /// True if this execution is not worth even a timing.
  bool skips(long trips) {
    const unsigned left = skipsLeft.load(std::memory_order_relaxed);
    if (!left || trips / 2 > skippedTrips.load(std::memory_order_relaxed))
      return false;
    skipsLeft.store(left - 1, std::memory_order_relaxed);
    return true;
  }
  /// Leaves those skips to the loop's inline code.
  ie_rest delegateSkips();

  // With the lock held. `begin` gives the copy to run, or 0 for the original.
  int begin(Site &site, const Request &request);
  int beginOrdered(Site &site, const Request &request);
  /// `seconds` are the loop's own, from `begin` on. They are `isSpoiled` if
  /// they say nothing of the original.
  Summary end(double seconds, bool isSpoiled = false);
  /// After `end`: true if the next execution like it would run an executor.
  bool wantsExecutor(double meetingSeconds);
  /// After `end`: true if no plan has an executor, or is about to try one.
  bool isResting() const;
  void evict(double time) { plans.evict(time); }

  /// Enters a cost of a team's that no execution's time includes. It needs no
  /// lock.
  void charge(double seconds) {
    ledger.enter(0, -seconds);
    processLedger.enter(0, -seconds);
  }
  bool isInDebt() const {
    return std::min(ledger.balance(), processLedger.balance()) < 0;
  }

  // Lanes.cpp: by each thread of the team.
  ie_lane &openLane(unsigned thread, unsigned threads);
  ie_source &openSource(ie_lane &lane, unsigned index, bool mayCopy);
  Guide *openGuide(ie_lane &lane, unsigned traced);
  long nextSlice(ie_lane &lane) const;
  bool finishLane(ie_lane &lane);
  long chunk(const ie_lane &lane, long written) const;
  long trips() const { return execution.trips; }

  bool isExclusive() const { return execution.isExclusive; }
  /// The original runs because only it is right in company.
  bool isKeptByCompany() const {
    return execution.hasCompany && !execution.isExclusive;
  }
  std::atomic<bool> hasRun;

private:
  struct Choice {
    Decision scatter, gather;
    Course course;
  };

  Policy &mainPolicy() const { return mainPolicyOf(*plan); }
  Policy &mainPolicyOf(Plan &each) const;
  void prepare(Site &site, const Request &request);
  void countOuterLoop();
  Budget budget() const;
  void borrowOrder();
  Choice choose(const Budget &allowed);
  bool startExecutor(Choice choice, const Budget &allowed);
  bool keepGate(bool inspects, bool orders);
  void enter(double seconds, double saved);
  void planSkips(double seconds);

  // Outcomes.cpp
  double recordExecution(double seconds, Summary &summary);
  double recordScatter(Outcome outcome);
  double recordGather(Outcome outcome);
  void recordOrder(double seconds, bool isSteady);
  bool isImbalanced() const;

  std::atomic<bool> isBusy;
  std::atomic<unsigned> skipsLeft;
  std::atomic<long> skippedTrips;

  Site *site = nullptr;
  Request request = {};
  Plans plans;
  Plan *plan = nullptr;
  Crew *crew = nullptr; ///< While an executor runs.
  Execution execution;
  bool isObserving = false;
  bool mayGather = false; ///< Beside a scatter, in this execution.
  double previousUse = 0; ///< Of the current plan.

  Ledger ledger;
  uint64_t age = 0;    ///< In executions.
  double reserved = 0; ///< Of the process's balance, for the running execution.
  double decidingSeconds = 0, skippedSeconds = 0;
  unsigned skipped = 0;
  /// The counted outer loop that is running, and the executions within it.
  OuterCount outer;
  uint64_t executionsInOuter = 0;
  bool outlivesOuter = false;
};

} // namespace ie

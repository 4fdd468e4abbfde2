// When a pattern's iterations are surveyed, traced, and run along a route. It
// lies beneath the pattern's Policy, which chooses among the scatter executors
// for whatever order there is.
#pragma once

#include "Policy.h"
#include "order/Router.h"

namespace ie {

struct Request;

/// What one execution does about its order.
struct Course {
  bool surveys = false, traces = false, follows = false;

  bool isGuided() const { return surveys || traces || follows; }
};

/// What became of a Course.
struct Passage {
  double seconds = 0;
  /// The time says what the route is worth: no inspection or set-up is in it.
  bool isSteady = false;
  bool hasSurveyed = false;
  bool hasGivenUp = false; ///< Some thread lost the stake,
  double neededStake = 0;  ///< or saw in time that it would take this.
};

class Order {
public:
  Course next(const Request &request, const Policy &policy,
              const Budget &budget) const;
  /// Before the team starts. False if there is no memory.
  [[nodiscard]] bool prepare(const Request &request, const Policy &policy,
                             double stake);
  /// True if a trace is worth waiting for, with the stake unspent.
  bool savesUp(const Policy &policy, const Budget &budget) const;
  /// True if a permutation from another loop would be worth a trial.
  bool wantsLoan(long trips, const Budget &budget) const;
  /// Copies that of a loop with as many trips, if it goes through the same
  /// array.
  bool borrow(const Order &lender, long trips, const Policy &policy);
  /// True if the route has changed.
  bool record(Course course, const Passage &passage);
  /// Drops the route. It falls back on one of its own, or on fetching, or else
  /// rests for longer each time.
  void giveUp();
  void countExecutions(uint64_t count) {
    executions += count;
    rest -= std::min(rest, count);
  }

  bool isPermuted() const { return route.iterations.size(); }
  bool hasRoute() const { return stage >= Stage::OnTrial; }
  /// It has a route, or is about to make one.
  bool isBusy() const { return stage != Stage::Unknown; }

  // The team's, while it runs.
  Prospect prospect;
  Route route;
  Router router;
  std::atomic<bool> hasSurveyor;
  std::atomic<bool> isTraceVoid; ///< Some thread has given up its part.

private:
  enum class Stage : uint8_t { Unknown, Surveyed, OnTrial, Chosen, Stale };

  bool isLongShot() const {
    return prospect.isLongShot || prospect.method == Method::Fetch;
  }
  bool isWorthTrying(const Policy &policy, const Budget &budget) const;
  void noteRival(const Policy &policy);
  void startTrial();
  void afterTrace(double neededStake);
  void afterFollowing(double seconds);

  Stage stage = Stage::Unknown;
  bool hasBorrowed = false, isBorrowed = false;
  uint8_t strikes = 0;
  uint64_t executions = 0, rest = 0;
  Timing timing;
  double rivalSeconds = 0; ///< The best without a route.
  double freshSeconds = 0; ///< Along the route, when it was new.
  /// What drifting has cost since then, and what making the route did.
  double driftSeconds = 0, makingSeconds = 0;
  double leastStake = 0; ///< Twice what the last trace had.
};

} // namespace ie

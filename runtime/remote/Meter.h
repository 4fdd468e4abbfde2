// What a lane wins and spends, and whether the ledger lets it go on. Calls as
// written are timed one by one, since one over a network takes as long as
// thousands of accesses that are served.
#pragma once

#include "Site.h"
#include <ie/remote.h>

namespace ie::remote {

/// What a call to one peer takes: the least of the last few timings. They come
/// in bursts, since a call in cold caches can take a hundred times as long.
struct Cost {
  static constexpr unsigned kept = 6, burst = 3;
  /// From here on a call crosses a network, and its time varies widely.
  static constexpr float slowSeconds = 2e-6F;

  void add(double seconds);

  float seconds, timings[kept];
  unsigned count;
  double nextBurst; ///< When timing has again become a small share of the time.
};

class Meter {
public:
  void open(Site &site, ie_port &port);
  /// Gives what the execution saved.
  double close();

  /// Brackets a visit of the runtime. `worth` is what serving it saved, and
  /// `hitWorth` what an inline hit like it does.
  void arrive();
  void leave(double worth, double hitWorth);
  /// True if the countdown has run out, so that this access is a sample.
  bool isDue() const { return port->ie_countdown <= 0; }

  enum class Advice { GoOn, Renew, Pause, Resume, Leave };
  /// Settles with the ledger, and starts the next countdown.
  Advice review(bool mayBorrow);
  void pause();
  bool isInDebt() const { return needed > 0; }

  /// Charges the time that `work` takes, up to `fairSeconds`.
  template <class Work> auto timed(Work work, double fairSeconds = 1e9) {
    const double began = now();
    const auto result = work();
    spend(std::min(now() - began, fairSeconds));
    arrivedAt = 0;
    return result;
  }
  void spend(double seconds) { saved -= seconds, spentOnLease += seconds; }

  /// True if this access should be made as written, to time it.
  bool wantsTiming(const Cost &cost);
  /// A timing runs from one or more calls to whatever completes them.
  bool startCall(const Cost &cost, bool isAccess);
  void endCall(Cost &cost, bool isComplete);
  bool isTiming() const { return timedCalls; }

  bool crossesNetwork = false; ///< Some peer has been slow.
  double reviewedAt = 0;
  uint64_t accesses = 0, calls = 0;

private:
  double balance() const;
  void countHits();
  void settle(double time);

  Site *site = nullptr;
  ie_port *port = nullptr;
  bool isEager = false, isSample = false, isWanted = false;
  long interval = 0, visits = 0;
  uint64_t allVisits = 0;
  double openedAt = 0, settledAt = 0, leaseFrom = 0, arrivedAt = 0;
  double callBegan = 0, callSeconds = 0;
  unsigned timedCalls = 0;
  unsigned closeLooks = 0; ///< Accesses in a row to see, for a burst.
  double hitWorth = 0, hitWorthSum = 0, samples = 0;
  long uncountedHits = 0;
  double saved = 0, savedInAll = 0, spentOnLease = 0;
  /// While it is paused: the balance at which it tries again.
  double needed = 0, lastNeeded = 0, loan = 0;
};

} // namespace ie::remote

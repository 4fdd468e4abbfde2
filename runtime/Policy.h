// Selection: what the next execution of one pattern should do. The policy is
// told how long each execution took, and reads no clock of its own.
#pragma once

#include "Settings.h"

namespace ie {

enum class Step : uint8_t {
  Original,
  Probe,   ///< Samples a gather's first addresses, at almost no cost.
  Inspect, ///< Records every address.
  Execute,
};

struct Decision {
  Step step = Step::Original;
  Strategy strategy = Strategy::Original;
};

struct Outcome {
  double seconds = 0;
  double setupSeconds = 0; ///< The part that the next execution will not pay.
  bool isStale = false;
  bool isOutOfMemory = false;
  bool hasChanged = false;  ///< An inspection saw that, and gave up early.
  bool isLongShot = false;  ///< A probe saw a pattern that seldom gains.
  Shortlist shortlist;      ///< From a probe or an inspection.
  double originalFloor = 0; ///< The original cannot be faster than this.
};

/// Why the policy does what it does.
enum class Motive : uint8_t {
  Learning,
  Fastest,
  OriginalFastest,
  TooSmall,
  NothingToGain,
  Unstable,
  OutOfMemory,
  Forced,
  InvalidPath,
  Deterministic,
  Company,
};
const char *describe(Motive motive);

class Policy {
public:
  struct Rules {
    /// Inspection is dear, so time the original and probe before it.
    bool probesFirst = false;
    bool mayRunOriginal = true;
    /// Inspect at once, never back off, and run `forced`, or with none the
    /// first of the shortlist.
    bool isEager = false;
    Strategy forced = Strategy::Original;
  };

  Policy() = default;
  /// `elder` ran another pattern of the same loop; its choice is tried first.
  Policy(Rules rules, const Policy *elder);

  Decision next() const;
  void record(Decision decision, const Outcome &outcome);

  /// Notes a run of the original that was not the policy's decision.
  void observeOriginal(double seconds);

  /// The plan now serves only the choice: a rival needs a new inspection.
  void notePlanIsSpent() { isPlanSpent = true; }

  Motive motive() const { return why; }
  Strategy choice() const;
  /// The original runs for now, and no plan is needed.
  bool isResting() const { return rest > 0; }
  /// The choice stands, and nothing else is on trial.
  bool isSettled() const;
  /// The original's time as measured, or else its floor; 0 if neither is known.
  double originalSeconds() const;

private:
  /// The last few timings. Noise only adds, so the least one is believed.
  class Timing {
  public:
    void add(double seconds) { samples[count++ % kept] = seconds; }
    void forget() { count = 0; }
    unsigned size() const { return count; }
    double seconds() const;
    double setupSeconds = 0;
    uint64_t lastRun = 0;

  private:
    static constexpr unsigned kept = 5;
    double samples[kept] = {};
    unsigned count = 0;
  };

  Timing &timingOf(Strategy strategy) { return timings[size_t(strategy)]; }
  const Timing &timingOf(Strategy strategy) const {
    return timings[size_t(strategy)];
  }
  Step firstStep() const;
  void afterBaseline(double seconds);
  void afterProbe(const Outcome &outcome);
  void afterInspection(const Outcome &outcome);
  void afterStale();
  void judgeTrial();
  void chooseTrial();
  bool deservesTrial(Strategy rival, bool isNext) const;
  bool isUnconfirmed(Strategy rival) const;
  double replanningSeconds(Strategy rival) const;
  void backOff(Motive motive, uint64_t leastRest = 0);

  Rules rules;
  Step phase = Step::Original;
  Motive why = Motive::Learning;
  Shortlist shortlist;
  Timing timings[strategyCount];
  Strategy best = Strategy::Original, running = Strategy::Original;
  Strategy inherited = Strategy::Original;
  uint64_t executions = 0, rest = 0;
  unsigned strikes = 0, failedInspections = 0, staleInARow = 0;
  bool isPlanSpent = false;
  double originalFloor = 0, secondsAtRest = 0, inspectionSeconds = 0;
  double credit = 0; ///< Seconds that trials may still lose.
  double gain = 0;   ///< Seconds won on the original since the last rest.
};

} // namespace ie

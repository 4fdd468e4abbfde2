// Selection: what the next execution of one pattern should do. The policy is
// told how long each execution took and what it may stake, and reads no clock.
#pragma once

#include "Ledger.h"
#include "Settings.h"
#include "Timing.h"
#include <optional>
#include <utility>

namespace ie {

enum class Step : uint8_t {
  Original,
  Probe,   ///< Samples a gather's first addresses, at almost no cost.
  Inspect, ///< Records every address, or with a strategy, grows its plan.
  Execute,
};

struct Decision {
  Step step = Step::Original;
  Strategy strategy = Strategy::Original;
  /// The execution starts as written, to time the original on a slice.
  bool timesOriginal = false;
};

struct Outcome {
  double seconds = 0;      ///< Scaled up, where a slice ran as written.
  double setupSeconds = 0; ///< The part that the next execution should not pay.
  double originalSeconds = 0; ///< Estimated from that slice; 0 without one.
  double executedShare = 1;   ///< Of the iterations: those outside that slice.
  /// By the slices' timings, where the whole execution's would not tell.
  std::optional<double> saved;
  bool ranAsWritten = false; ///< All of it, after all.
  bool isCutShort = false;   ///< It lost its stake, or its plan does not earn.
  double neededStake = 0;    ///< To get further than that, if it is known.
  bool isGrowing = false;    ///< The plan covers only a part so far.
  bool earns = false;        ///< That part is worth using again.
  bool isStale = false;
  bool isOutOfMemory = false;
  bool hasChanged = false; ///< An inspection saw that, and gave up early.
  bool isLongShot = false; ///< A probe saw a pattern that seldom gains.
  Shortlist shortlist;     ///< From a probe or an inspection.
  /// What each strategy's memory will take to set up, likewise.
  float setupOf[strategyCount] = {};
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
  TooDear,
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
    /// A trial can stop part way. Otherwise it must stake a whole execution.
    bool isPaced = false;
    /// Beside a scatter, a gather can only prefetch, and competes for the same
    /// cache.
    bool isLongShot = false;
    Strategy forced = Strategy::Original;
  };

  /// A slice of a shorter loop is mostly noise.
  static constexpr double briefestToSlice = 2e-3;
  /// Nor does a shorter first execution tell much: it starts threads, and
  /// touches pages.
  static constexpr double longerThanStart = 10e-3;

  Policy() = default;
  /// `elder` ran another pattern of the same loop; its choice is tried first.
  Policy(Rules rules, const Policy *elder);

  /// `elder` ran the same index arrays, with `1 / scale` times the iterations.
  void inheritTiming(const Policy &elder, double scale);

  Decision next(const Budget &budget) const;
  /// Gives the seconds saved. `budget` is the next execution's, without those.
  double record(Decision decision, const Outcome &outcome, Budget budget);
  /// Notes a run of the original that was not the policy's decision.
  void observeOriginal(double seconds);
  /// Notes untimed runs of the original.
  void skip(uint64_t count);
  /// Notes an execution that was none of its candidates.
  void noteAside(double saved) {
    skip(1);
    gain += saved;
  }
  /// What a better timing of the original adds to the savings given so far.
  double takeRevision() { return std::exchange(revision, 0); }

  /// The plan now serves only the choice: a rival needs a new inspection.
  void notePlanIsSpent() { isPlanSpent = true; }

  /// A scatter that shows its addresses, and is no trial: it is not recorded.
  Decision nextToTrace() const;
  /// The iterations have another order, so the executors' timings are void.
  void forgetExecutors();

  Motive motive() const { return why; }
  Strategy choice() const { return rest > 0 ? Strategy::Original : best; }
  /// For so many executions the original runs, and no plan is needed.
  uint64_t restLeft() const { return rest; }
  /// The choice stands, and nothing else is on trial.
  bool isSettled() const {
    return rest == 0 && phase == Step::Execute && running == best;
  }
  bool isGrowing() const {
    return phase == Step::Inspect && grown != Strategy::Original;
  }
  bool earns() const { return isWinning; }
  /// 0 if it has not been timed.
  double originalSeconds() const { return original().seconds(); }
  /// Of the chosen executor; 0 if there is none, or it has not been timed.
  double bestSeconds() const {
    return best == Strategy::Original ? 0 : timingOf(best).seconds();
  }
  double setupSecondsOf(Strategy strategy) const {
    return timingOf(strategy).setupSeconds;
  }

private:
  Timing &timingOf(Strategy strategy) { return timings[size_t(strategy)]; }
  const Timing &timingOf(Strategy strategy) const {
    return timings[size_t(strategy)];
  }
  const Timing &original() const { return timingOf(Strategy::Original); }
  Step firstStep() const;
  bool affords(const Budget &budget) const;
  double priceOfTrial(Strategy strategy) const;
  Strategy firstAffordable(const Budget &budget) const;
  void timeOriginal(double seconds, bool isWhole);
  void timeExecutor(Strategy strategy, const Outcome &outcome);
  void afterProbe(const Outcome &outcome);
  void afterGrowth(const Outcome &outcome);
  void afterInspection(const Outcome &outcome, const Budget &budget);
  void afterStale();
  void backOff(Motive motive, uint64_t leastRest = 0);

  // Trials.cpp
  void afterExecution(const Outcome &outcome, const Budget &budget);
  void judgeTrial();
  void chooseTrial(const Budget &budget);
  bool deservesTrial(Strategy rival, bool isNext, const Budget &budget) const;
  bool isUnconfirmed(Strategy rival) const;
  double replanningSeconds(Strategy rival) const;

  /// The share of a loop's time that may go to trying again what lost before.
  static constexpr double explorationShare = 0.005;
  /// With fewer executions left, a better rival would not repay its trial.
  static constexpr uint64_t fewestAfterTrial = 4;

  Rules rules;
  Step phase = Step::Original;
  Motive why = Motive::Learning;
  Shortlist shortlist;
  Timing timings[strategyCount];
  Strategy best = Strategy::Original, running = Strategy::Original;
  Strategy grown = Strategy::Original, inherited = Strategy::Original;
  bool isPlanSpent = false;
  bool isTimedWhole = false; ///< The original, and not only slices of it.
  bool lacksSlices = false;  ///< The last one to time it gave no estimate.
  bool isWinning = false;    ///< The last executor or plan saved time.
  uint8_t strikes = 0, failedInspections = 0, staleInARow = 0;
  uint64_t executions = 0, rest = 0;
  double secondsAtRest = 0, inspectionSeconds = 0;
  double bestWhenTimed = 0; ///< The best's seconds, as the original was timed.
  double leastStake = 0;    ///< Twice what the last trial had, if it ran out.
  double credit = 0;        ///< Seconds that retrials may still lose.
  double gain = 0; ///< Seconds won on the original since the last rest.
  /// Executions whose savings rest on the present timing of the original.
  double credited = 0, revision = 0;
};

} // namespace ie

// Policy: from the first execution to a plan, and back to rest.

#include "Policy.h"
#include "Erratic.h"
#include <iterator>

namespace ie {
namespace {

/// A gather that is over this soon runs from the cache, and a scatter cannot
/// repay opening its lanes.
constexpr double smallestGatherSeconds = 200e-6, smallestScatterSeconds = 2e-6;
/// Less does not cover a plan's first pages, nor asking the kernel for company.
constexpr double smallestStake = 100e-6;
/// A gather's plan takes several executions to make, and more to repay.
constexpr double executionsToRecord = 4;
constexpr uint64_t fewestGatherExecutions = 8, longShotExecutions = 500;
/// Of an execution: what a probe may lose, and the least to grow a plan with.
constexpr double probeShare = 0.025, growthShare = 0.02;
/// Until the original is timed whole, one execution in so many has a slice.
constexpr uint64_t sliceSpacing = 16;

} // namespace

const char *describe(Motive motive) {
  constexpr const char *texts[] = {
      "too few executions to choose",
      "the fastest of the candidates",
      "the original measured fastest",
      "too little work to repay an executor",
      "no executor suits the pattern",
      "the pattern changes too often",
      "not enough memory for a plan",
      "set by IE_STRATEGY",
      "no outer loop, or an invalid structure, on the call path",
      "set by IE_DETERMINISTIC",
      "another thread or process may use the target",
      "a trial lost more time than ie may risk"};
  return texts[size_t(motive)];
}

Policy::Policy(Rules rules, const Policy *elder) : rules(rules) {
  phase = firstStep();
  if (rules.isEager) {
    why = Motive::Forced;
  } else if (rules.isLongShot && !erratic::isOn) {
    rest = longShotExecutions;
  } else if (elder && elder->rest && rules.mayRunOriginal) {
    backOff(elder->why, elder->rest);
    strikes = elder->strikes;
    leastStake = elder->leastStake;
  } else if (elder && elder->why == Motive::Fastest) {
    inherited = elder->best;
  }
}

void Policy::inheritTiming(const Policy &elder, double scale) {
  if (elder.original().size() && elder.executions > 1) {
    timingOf(Strategy::Original).add(scale * elder.originalSeconds());
    executions = 2;
  }
}

Step Policy::firstStep() const {
  return rules.probesFirst && !rules.isEager ? Step::Original : Step::Inspect;
}

Decision Policy::next(const Budget &budget) const {
  if (rest > 0 || phase == Step::Original ||
      (phase == Step::Execute && running == Strategy::Original))
    return {};
  const bool isFree = rules.isEager || !rules.mayRunOriginal;
  if (!isFree && !affords(budget))
    return running != best && isWinning ? Decision{Step::Execute, best}
                                        : Decision();
  const bool wantsSlice =
      !original().size() ||
      (originalSeconds() > briefestToSlice && !lacksSlices &&
       (phase == Step::Inspect ||
        (!isTimedWhole &&
         (original().size() < 2 || executions % sliceSpacing == 0))));
  return {phase,
          phase == Step::Execute   ? running
          : phase == Step::Inspect ? grown
                                   : Strategy::Original,
          wantsSlice && rules.isPaced && !isFree && !rules.probesFirst};
}

double Policy::priceOfTrial(Strategy strategy) const {
  // Half of the stake is kept, so that a plan earns its size before it has it.
  return std::max(smallestStake, leastStake) + 2 * setupSecondsOf(strategy) +
         (rules.isPaced ? 0 : originalSeconds());
}

bool Policy::affords(const Budget &budget) const {
  if (original().size() ? executions == 1 && credited == 0 &&
                              originalSeconds() < longerThanStart
                        : !rules.isPaced)
    return false;
  if (phase == Step::Execute)
    return (isWinning && running == best) ||
           budget.stake >=
               (timingOf(running).size() ? 0 : priceOfTrial(running));
  if (!rules.probesFirst)
    return budget.stake >= priceOfTrial(Strategy::Original);
  if (isGrowing() && isWinning)
    return true;
  const double executionsStaked = isGrowing() ? growthShare
                                  : phase == Step::Probe
                                      ? (rules.isPaced ? probeShare : 2)
                                      : executionsToRecord;
  return budget.executionsLeft >= fewestGatherExecutions &&
         budget.stake >= executionsStaked * originalSeconds();
}

void Policy::timeOriginal(double seconds, bool isWhole) {
  if (isTimedWhole && !isWhole)
    return;
  Timing &timing = timingOf(Strategy::Original);
  const double before = timing.seconds();
  // The first execution has cold caches, and counts for no more than a slice.
  if (isWhole && executions > 1 && !std::exchange(isTimedWhole, true) &&
      credited > 0)
    timing.forget();
  timing.add(seconds);
  timing.lastRun = executions;
  revision += (timing.seconds() - before) * credited;
  gain += (timing.seconds() - before) * credited;
  if (timing.size() > 2)
    credited = 0;
  bestWhenTimed = 0;
}

void Policy::timeExecutor(Strategy strategy, const Outcome &outcome) {
  Timing &timing = timingOf(strategy);
  // A set-up that comes again and again is part of the strategy's cost.
  const double setup = timing.size() ? 0 : outcome.setupSeconds;
  timing.add(outcome.isCutShort
                 ? std::max(outcome.seconds - setup, 2 * originalSeconds())
                 : outcome.seconds - setup);
  if (setup > 0)
    timing.setupSeconds = float(setup);
  timing.lastRun = executions;
}

void Policy::observeOriginal(double seconds) {
  skip(1);
  timeOriginal(seconds, true);
  // The loop has grown since the verdict.
  if (rest > 0 && secondsAtRest > 0 && originalSeconds() > 3 * secondsAtRest)
    rest = strikes = 0;
  if (rest > 0 || rules.isEager || !rules.mayRunOriginal)
    return;
  if (seconds < (rules.probesFirst ? smallestGatherSeconds
                                   : smallestScatterSeconds) &&
      phase == firstStep())
    backOff(Motive::TooSmall);
  else if (phase == Step::Original && original().size() > 1)
    phase = Step::Probe;
}

Decision Policy::nextToTrace() const {
  if (shortlist.empty())
    return {Step::Inspect};
  const Strategy first = *shortlist.begin();
  return {Step::Execute, hasTrait(first, Row::HasNoWindow)
                             ? firstWith(Row::CopiesAll)
                             : first};
}

void Policy::forgetExecutors() {
  best = running = inherited = Strategy::Original;
  std::fill(timings + 1, std::end(timings), Timing());
  bestWhenTimed = leastStake = 0;
  rest = staleInARow = 0;
  phase = Step::Inspect;
}

void Policy::skip(uint64_t count) {
  executions += count;
  rest -= std::min(rest, count);
}

double Policy::record(Decision decision, const Outcome &outcome,
                      Budget budget) {
  credit += explorationShare * outcome.seconds;
  if (decision.timesOriginal)
    lacksSlices = outcome.originalSeconds == 0;
  if (decision.step == Step::Original || outcome.ranAsWritten) {
    observeOriginal(outcome.seconds);
    if (rest == 0 && phase == Step::Execute && running == Strategy::Original)
      afterExecution(outcome, budget);
    return outcome.saved.value_or(0);
  }

  ++executions;
  // The rival's trial could not be staked after all.
  if (decision.step == Step::Execute && decision.strategy == best) {
    running = best;
    phase = Step::Execute;
  }
  if (outcome.originalSeconds > 0)
    timeOriginal(outcome.originalSeconds, false);
  double saved = outcome.saved.value_or(0);
  if (!outcome.saved && original().size()) {
    saved = (originalSeconds() - outcome.seconds) * outcome.executedShare;
    credited += outcome.executedShare;
  }
  gain += saved;
  budget.stake += saved;
  if (running == best || decision.step != Step::Execute)
    isWinning =
        outcome.isGrowing && rules.probesFirst ? outcome.earns : saved > 0;

  if (outcome.isOutOfMemory && rules.mayRunOriginal) {
    backOff(Motive::OutOfMemory);
  } else if (decision.step == Step::Probe) {
    afterProbe(outcome);
  } else if (isGrowing()) {
    afterGrowth(outcome);
  } else if (decision.step == Step::Inspect) {
    afterInspection(outcome, budget);
  } else if (outcome.isGrowing) {
    // It is judged once it has all of its memory, and must first earn more.
    timingOf(running).forget();
    timingOf(running).setupSeconds = float(std::max(
        outcome.setupSeconds, setupSecondsOf(running) - outcome.setupSeconds));
    if (running == best && !isWinning)
      best = firstAffordable(budget);
    running = best;
  } else {
    timeExecutor(decision.strategy, outcome);
    if (outcome.isStale) {
      afterStale();
    } else if (!rules.isEager) {
      staleInARow -= staleInARow > 0 && gain > 0;
      afterExecution(outcome, budget);
    }
  }
  return saved;
}

void Policy::afterProbe(const Outcome &outcome) {
  if (outcome.hasChanged)
    return;
  running = best;
  shortlist = outcome.shortlist;
  if (shortlist.empty())
    return backOff(Motive::NothingToGain);
  if (outcome.isLongShot && executions < longShotExecutions)
    return backOff(Motive::Learning, longShotExecutions);
  const Strategy first = *shortlist.begin();
  inspectionSeconds = 0;
  phase = hasTrait(first, Row::DealsAnew) ? Step::Execute : Step::Inspect;
  if (phase == Step::Execute)
    running = best = first;
  else if (rules.isPaced)
    grown =
        shortlist.contains(best) && hasTrait(best, Row::Grows) ? best : first;
}

void Policy::afterGrowth(const Outcome &outcome) {
  inspectionSeconds += outcome.setupSeconds;
  if (outcome.hasChanged || outcome.isStale) {
    grown = Strategy::Original;
    return afterStale();
  }
  if (outcome.isCutShort) {
    timeExecutor(grown, outcome);
    const auto *next =
        std::find_if(shortlist.begin(), shortlist.end(), [&](Strategy other) {
          return hasTrait(other, Row::Grows) && !timingOf(other).size();
        });
    if (next == shortlist.end())
      return backOff(Motive::OriginalFastest);
    grown = *next;
    isWinning = false;
  } else if (!outcome.isGrowing) {
    for (const Strategy rival : shortlist)
      timingOf(rival).setupSeconds = outcome.setupOf[size_t(rival)];
    phase = Step::Execute;
    running = best = std::exchange(grown, Strategy::Original);
    isPlanSpent = hasTrait(best, Row::SpendsPlan);
    isWinning = true;
    timingOf(best).forget();
    timingOf(best).add(outcome.seconds - outcome.setupSeconds);
  }
}

/// With none, the cheapest.
Strategy Policy::firstAffordable(const Budget &budget) const {
  const auto price = [&](Strategy strategy) {
    return rules.isEager ? 0 : std::max(priceOfTrial(strategy), budget.stake);
  };
  return *std::min_element(
      shortlist.begin(), shortlist.end(),
      [&](Strategy a, Strategy b) { return price(a) < price(b); });
}

void Policy::afterInspection(const Outcome &outcome, const Budget &budget) {
  if (outcome.isCutShort) {
    backOff(Motive::TooDear);
    leastStake = std::max(leastStake, outcome.neededStake);
    return;
  }
  if (outcome.hasChanged) {
    if (++failedInspections == 2)
      backOff(Motive::Unstable);
    return;
  }
  failedInspections = 0;
  leastStake = 0;
  shortlist = outcome.shortlist;
  inspectionSeconds = outcome.seconds;
  for (const Strategy rival : shortlist)
    timingOf(rival).setupSeconds = outcome.setupOf[size_t(rival)];
  const bool isForTrial =
      std::exchange(isPlanSpent, false) && running != best && staleInARow == 0;
  if (shortlist.empty())
    return rules.isEager ? void() : backOff(Motive::NothingToGain);
  const Strategy first = firstAffordable(budget);
  // An inspector that wins earns the first executor its memory, if that has
  // time to repay it. After one execution, nothing says so.
  constexpr double dearShare = 0.05;
  if (isWinning && !rules.isEager && !rules.probesFirst &&
      (budget.stake < priceOfTrial(first) ||
       budget.executionsLeft <= fewestAfterTrial ||
       (executions == 1 &&
        setupSecondsOf(first) > dearShare * originalSeconds())))
    return;
  phase = Step::Execute;
  if (isForTrial && shortlist.contains(running) && shortlist.contains(best))
    return;
  if (rules.forced != Strategy::Original)
    best = rules.forced;
  else if (shortlist.contains(inherited) && best == Strategy::Original)
    best = inherited;
  else if (!shortlist.contains(best) || rules.isEager)
    best = first;
  else if (staleInARow > 1) // Another strategy may mind the drift less.
    best = best == first ? shortlist.end()[-1] : first;
  running = best;
  timingOf(best).forget();
}

void Policy::afterStale() {
  running = best;
  staleInARow += staleInARow < 3;
  if (rules.isEager || !rules.mayRunOriginal)
    phase = Step::Inspect;
  else if (gain < 0 && (rules.probesFirst || staleInARow > 1))
    backOff(Motive::Unstable);
  else
    phase = rules.probesFirst ? Step::Probe : Step::Inspect;
}

/// Rests until what was lost is a small share of the loop's time, and longer
/// with each failure in a row.
void Policy::backOff(Motive motive, uint64_t leastRest) {
  why = motive;
  shortlist = {};
  phase = firstStep();
  best = running = grown = inherited = Strategy::Original;
  std::fill(timings + 1, std::end(timings), Timing());
  if (rules.mayRunOriginal) {
    // A trial that ran out has not lost yet: it needs a larger stake.
    const bool ranOut = motive == Motive::TooDear;
    leastStake = ranOut ? -2 * gain : 0;
    constexpr double longest = 1 << 20;
    const double seconds = originalSeconds();
    const double share =
        ranOut ? Ledger::share + Ledger::youthShare : explorationShare;
    const double repaid = seconds > 0 ? -gain / (seconds * share) : 0;
    const unsigned least = ranOut ? 1 << strikes
                                  : (motive == Motive::Unstable ? 4 : 32)
                                        << 2 * strikes;
    rest = std::max(uint64_t(std::clamp(repaid, double(least), longest)),
                    leastRest);
    if (erratic::isOn) {
      rest = 1;
      leastStake = 0;
    }
    secondsAtRest = seconds;
    strikes += strikes < 7;
  }
  gain = credit = 0;
  staleInARow = failedInspections = 0;
  isWinning = isPlanSpent = false;
}

} // namespace ie

#include "Policy.h"
#include <algorithm>
#include <utility>

namespace ie {
namespace {

/// The share of a loop's time that may go to trying again what lost before.
constexpr double explorationShare = 0.005;
/// The share that may go, once, to a second opinion of the original.
constexpr double confirmationShare = 0.05;
/// A rival takes over only if it is this much faster, so noise does not flap.
constexpr double margin = 0.95;
/// Outside these ratios to the best, one timing decides a trial.
constexpr double clearWin = 0.8, clearLoss = 1.25;
/// Below this, a timing is mostly cold caches, and repeating it costs nothing.
constexpr double briefSeconds = 500e-6;
/// A gather that is over this soon runs from the cache.
constexpr double smallestGatherSeconds = 200e-6;
/// Beside a gather executor this fast, a rival with a dear plan is a long shot.
constexpr double decisiveWin = 0.67;
/// Planning and trying a gather can lose five executions: 1% of this many.
constexpr uint64_t longShotExecutions = 500;
constexpr unsigned trialLength = 3, trialSpacing = 16;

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
      "another thread or process may use the target"};
  return texts[size_t(motive)];
}

double Policy::Timing::seconds() const {
  return count ? *std::min_element(samples, samples + std::min(count, kept))
               : 0;
}

Policy::Policy(Rules rules, const Policy *elder) : rules(rules) {
  phase = firstStep();
  if (rules.isEager)
    why = Motive::Forced;
  else if (elder && elder->isResting() && rules.mayRunOriginal)
    backOff(elder->why);
  else if (elder && elder->why == Motive::Fastest)
    inherited = elder->best;
}

Step Policy::firstStep() const {
  return rules.probesFirst && !rules.isEager ? Step::Original : Step::Inspect;
}

Decision Policy::next() const {
  if (rest > 0 || (phase == Step::Execute && running == Strategy::Original))
    return {};
  return {phase, phase == Step::Execute ? running : Strategy::Original};
}

Strategy Policy::choice() const { return rest > 0 ? Strategy::Original : best; }

bool Policy::isSettled() const {
  return rest == 0 && phase == Step::Execute && running == best;
}

double Policy::originalSeconds() const {
  const Timing &original = timingOf(Strategy::Original);
  return original.size() ? original.seconds() : originalFloor;
}

void Policy::record(Decision decision, const Outcome &outcome) {
  ++executions;
  credit += explorationShare * outcome.seconds;
  if (decision.step != Step::Original && originalSeconds() > 0)
    gain += originalSeconds() - outcome.seconds;
  if (decision.step == Step::Original || decision.step == Step::Execute) {
    Timing &timing = timingOf(decision.strategy);
    timing.add(outcome.seconds - outcome.setupSeconds);
    timing.setupSeconds = std::max(timing.setupSeconds, outcome.setupSeconds);
    timing.lastRun = executions;
  }

  if (rest > 0) {
    --rest;
    // The loop has grown since the verdict.
    if (secondsAtRest > 0 && originalSeconds() > 3 * secondsAtRest)
      rest = strikes = 0;
  } else if (outcome.isOutOfMemory && rules.mayRunOriginal) {
    backOff(Motive::OutOfMemory);
  } else if (decision.step == Step::Probe) {
    afterProbe(outcome);
  } else if (decision.step == Step::Inspect) {
    afterInspection(outcome);
  } else if (phase != Step::Execute) {
    afterBaseline(outcome.seconds);
  } else if (outcome.isStale) {
    afterStale();
  } else if (!rules.isEager) {
    if (decision.step == Step::Execute)
      staleInARow = 0;
    if (running != best)
      judgeTrial();
    if (running == best && rest == 0)
      chooseTrial();
  }
}

void Policy::observeOriginal(double seconds) {
  timingOf(Strategy::Original).add(seconds);
  if (rest == 0)
    afterBaseline(seconds);
}

void Policy::afterBaseline(double seconds) {
  if (phase != Step::Original)
    return;
  if (seconds < smallestGatherSeconds)
    return backOff(Motive::TooSmall);
  // The first execution has cold caches, and is a poor measure.
  if (timingOf(Strategy::Original).size() > 1)
    phase = Step::Probe;
}

void Policy::afterProbe(const Outcome &outcome) {
  if (outcome.shortlist.empty())
    backOff(Motive::NothingToGain);
  else if (outcome.isLongShot && executions < longShotExecutions)
    backOff(Motive::Learning, longShotExecutions);
  else
    phase = Step::Inspect;
}

void Policy::afterInspection(const Outcome &outcome) {
  if (outcome.hasChanged) {
    if (++failedInspections == 2)
      backOff(Motive::Unstable);
    return;
  }
  failedInspections = 0;
  shortlist = outcome.shortlist;
  originalFloor = outcome.originalFloor;
  inspectionSeconds = outcome.seconds;
  const bool isForTrial =
      std::exchange(isPlanSpent, false) && running != best && staleInARow == 0;
  if (shortlist.empty())
    return rules.isEager ? void() : backOff(Motive::NothingToGain);
  phase = Step::Execute;
  if (isForTrial && shortlist.contains(running) && shortlist.contains(best))
    return;
  if (rules.forced != Strategy::Original)
    best = rules.forced;
  else if (shortlist.contains(inherited) && best == Strategy::Original)
    best = inherited;
  else if (!shortlist.contains(best) || rules.isEager)
    best = *shortlist.begin();
  else if (staleInARow > 1) // Another strategy may mind the drift less.
    best =
        best == *shortlist.begin() ? shortlist.end()[-1] : *shortlist.begin();
  running = best;
  timingOf(best).forget();
}

void Policy::afterStale() {
  ++staleInARow;
  const bool isLosing = gain < 0 || !timingOf(Strategy::Original).size();
  if (rules.isEager || !rules.mayRunOriginal)
    phase = Step::Inspect;
  else if ((rules.probesFirst && gain < 0) || (staleInARow > 2 && isLosing))
    backOff(Motive::Unstable);
  else
    phase = rules.probesFirst ? Step::Probe : Step::Inspect;
}

void Policy::judgeTrial() {
  const Timing &rival = timingOf(running);
  const double ratio = rival.seconds() / timingOf(best).seconds();
  credit -= std::max(0.0, rival.seconds() - timingOf(best).seconds());
  const bool isClear =
      rival.seconds() > briefSeconds && (ratio < clearWin || ratio > clearLoss);
  if (!isClear && rival.size() < trialLength)
    return;
  // The original wins ties: it needs no memory.
  if (running == Strategy::Original && ratio < 1)
    return backOff(Motive::OriginalFastest);
  if (ratio < margin)
    best = running;
  running = best;
}

void Policy::chooseTrial() {
  const Timing &champion = timingOf(best);
  if (champion.size() < (champion.seconds() < briefSeconds ? trialLength : 1))
    return;
  Shortlist rivals = shortlist;
  if (rules.mayRunOriginal && champion.seconds() > originalFloor)
    rivals.add(Strategy::Original);
  // Credit is saved for the rival that has waited longest, however dear it is.
  uint64_t longestAgo = executions;
  for (const Strategy rival : rivals)
    longestAgo = std::min(longestAgo, timingOf(rival).lastRun);
  for (const Strategy rival : rivals) {
    if (rival != best &&
        deservesTrial(rival, timingOf(rival).lastRun == longestAgo)) {
      running = rival;
      credit -= timingOf(rival).setupSeconds + replanningSeconds(rival);
      if (replanningSeconds(rival) > 0)
        phase = Step::Inspect;
      if (!isUnconfirmed(rival))
        timingOf(rival).forget();
      return;
    }
  }
  why = Motive::Fastest;
  if (champion.size() > trialSpacing && gain > 0)
    strikes = 0;
}

bool Policy::deservesTrial(Strategy rival, bool isNext) const {
  const Timing &champion = timingOf(best), &timing = timingOf(rival);
  if (const double replanning = replanningSeconds(rival);
      replanning > 0 && credit < replanning)
    return false;
  if (!timing.size()) {
    if (rules.probesFirst && champion.setupSeconds > champion.seconds() &&
        champion.seconds() < decisiveWin * originalSeconds())
      return credit > champion.setupSeconds;
    // Where atomics alone take much of the time, the original is a long shot.
    if (best == inherited ||
        (rival == Strategy::Original && champion.seconds() < 3 * originalFloor))
      return credit > champion.seconds();
    return rival != Strategy::Original || champion.size() >= trialLength;
  }
  // One slow timing of the best is no reason for a trial.
  if (timing.seconds() < champion.seconds() * margin)
    return champion.size() >= 2;
  const double loss =
      timing.setupSeconds + timing.seconds() - champion.seconds() * margin;
  const uint64_t waited = executions - timing.lastRun;
  if (waited < trialSpacing)
    return false;
  return isUnconfirmed(rival)
             ? confirmationShare * double(waited) * champion.seconds() >= loss
             : isNext && credit >= trialLength * loss;
}

double Policy::replanningSeconds(Strategy rival) const {
  return isPlanSpent && rival != Strategy::Original
             ? inspectionSeconds + timingOf(best).setupSeconds
             : 0;
}

/// One interrupted timing of the original must not keep a slower executor.
bool Policy::isUnconfirmed(Strategy rival) const {
  return rival == Strategy::Original && timingOf(rival).size() == 1;
}

/// Rests until what was lost is a small share of the loop's time, and longer
/// with each failure in a row.
void Policy::backOff(Motive motive, uint64_t leastRest) {
  why = motive;
  phase = firstStep();
  best = running = inherited = Strategy::Original;
  for (size_t i = 1; i < strategyCount; ++i)
    timings[i] = {};
  if (rules.mayRunOriginal) {
    constexpr double longest = 1 << 20;
    const double seconds = timingOf(Strategy::Original).seconds();
    const double repaid =
        seconds > 0 ? -gain / (explorationShare * seconds) : 0;
    const unsigned first = motive == Motive::Unstable ? 4 : 32;
    rest = uint64_t(std::clamp(repaid, double(first << 2 * strikes), longest));
    rest = std::max(rest, leastRest);
    secondsAtRest = seconds;
    strikes = std::min(strikes + 1, 7U);
  }
  gain = credit = 0;
  staleInARow = failedInspections = 0;
}

} // namespace ie

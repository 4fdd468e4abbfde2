// Policy: the best strategy against its rivals, of which the original is one.

#include "Policy.h"

namespace ie {
namespace {

/// The share that may go, once, to a second opinion of the original.
constexpr double confirmationShare = 0.02;
/// A rival takes over only if it is this much faster, so noise does not flap.
constexpr double margin = 0.95;
/// Outside these ratios to the best, one timing decides a trial.
constexpr double clearWin = 0.8, clearLoss = 1.25;
/// Below this, a timing is mostly cold caches, and repeating it costs nothing.
constexpr double briefSeconds = 500e-6;
constexpr unsigned trialLength = 3, trialSpacing = 16;

} // namespace

void Policy::afterExecution(const Outcome &outcome, const Budget &budget) {
  if (running != best) {
    judgeTrial();
  } else if (outcome.isCutShort && timingOf(best).size() == 1 &&
             shortlist.end() - shortlist.begin() == 1) {
    backOff(Motive::TooDear);
  }
  if (running != best || rest > 0)
    return;
  // A loop that has become lighter may have done so for the original too.
  const double seconds = timingOf(best).seconds();
  if (bestWhenTimed == 0 && timingOf(best).size() >= trialLength)
    bestWhenTimed = seconds;
  if (bestWhenTimed > 0 && seconds < bestWhenTimed / 2) {
    const double scaled = originalSeconds() * seconds / bestWhenTimed;
    timingOf(Strategy::Original).forget();
    timingOf(Strategy::Original).add(scaled);
    isTimedWhole = false;
    bestWhenTimed = credited = 0;
  }
  chooseTrial(budget);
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
  if (running == Strategy::Original && ratio < 1 / margin)
    return backOff(Motive::OriginalFastest);
  if (ratio < margin) {
    best = running;
    isWinning = rival.seconds() < originalSeconds();
    bestWhenTimed = 0;
  }
  running = best;
}

void Policy::chooseTrial(const Budget &budget) {
  const Timing &champion = timingOf(best);
  if (champion.size() < (champion.seconds() < briefSeconds ? trialLength : 1))
    return;
  Shortlist rivals = shortlist;
  if (rules.mayRunOriginal)
    rivals.add(Strategy::Original);
  // Credit is saved for the rival that has waited longest, however dear it is.
  uint64_t longestAgo = executions;
  for (const Strategy rival : rivals)
    if (rival == Strategy::Original || budget.stake >= priceOfTrial(rival))
      longestAgo = std::min(longestAgo, timingOf(rival).lastRun);
  for (const Strategy rival : rivals) {
    if (rival != best &&
        deservesTrial(rival, timingOf(rival).lastRun == longestAgo, budget)) {
      running = rival;
      if (timingOf(rival).size() || isPlanSpent)
        credit -= timingOf(rival).setupSeconds + replanningSeconds(rival);
      if (replanningSeconds(rival) > 0)
        phase = Step::Inspect;
      if (rival != Strategy::Original)
        timingOf(rival).forget();
      return;
    }
  }
  why = Motive::Fastest;
  if (champion.size() >= 2 * trialLength && gain > 0)
    strikes = 0;
}

bool Policy::deservesTrial(Strategy rival, bool isNext,
                           const Budget &budget) const {
  const Timing &champion = timingOf(best), &timing = timingOf(rival);
  const double replanning = replanningSeconds(rival);
  if (rival != Strategy::Original &&
      (budget.executionsLeft < fewestAfterTrial ||
       (replanning > 0 && credit < replanning) ||
       (rules.mayRunOriginal &&
        budget.stake < priceOfTrial(rival) + 2 * replanning)))
    return false;
  if (!timing.size()) {
    // Beside a gather executor this fast, a dear rival is a long shot.
    constexpr double decisiveWin = 0.67;
    if (rules.probesFirst && timing.setupSeconds > champion.seconds() &&
        champion.seconds() < decisiveWin * originalSeconds())
      return credit > timing.setupSeconds / 4;
    return best != inherited || credit > champion.seconds();
  }
  // One slow timing of the best is no reason for a trial.
  if (timing.seconds() * (rival == Strategy::Original ? margin : 1 / margin) <
      champion.seconds())
    return champion.size() >= 2;
  const double loss =
      timing.setupSeconds + timing.seconds() - champion.seconds() * margin;
  if (isUnconfirmed(rival))
    return confirmationShare * double(executions) * champion.seconds() >= loss;
  return executions - timing.lastRun >= trialSpacing && isNext &&
         credit >= trialLength * loss;
}

double Policy::replanningSeconds(Strategy rival) const {
  return isPlanSpent && rival != Strategy::Original
             ? std::max(inspectionSeconds + timingOf(best).setupSeconds,
                        2 * originalSeconds())
             : 0;
}

/// Neither slices nor one interrupted timing may keep a slower executor.
bool Policy::isUnconfirmed(Strategy rival) const {
  return rival == Strategy::Original &&
         (!isTimedWhole ||
          (original().size() == 1 && executions > 2 * original().lastRun));
}

} // namespace ie

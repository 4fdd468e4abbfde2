#include "scatter/Pace.h"
#include "Gate.h"
#include <sys/resource.h>

namespace ie {
namespace {

/// The original warms up on one such part of the loop, and is timed on the
/// next.
constexpr long partsOfLoop = 128;
constexpr double briefestTiming = 50e-6;
/// Progress is known to a slice, so a timing takes at least this many.
constexpr double slicesInTiming = 32;
/// The executor's first part, and how much slower than the whole it must be to
/// show that the first iterations are the heaviest.
constexpr long earlyParts = 16;
constexpr double heavierAtFirst = 1.5;

/// At most one page fault in this time leaves a timing worth having.
constexpr double faultSeconds = 50e-6;

long pageFaults() {
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt + usage.ru_majflt;
}

} // namespace

void Pace::start(const Execution &newExecution, long newIterations,
                 bool meets) {
  execution = &newExecution;
  iterations = newIterations;
  mustMeet = meets;
  began = execution->isPaced ? now() : 0;
  stake = execution->stake;
  secondsPerIteration =
      iterations ? execution->originalSeconds / double(iterations) : 0;
  warm = early = {};
  timed = {began, 0};
  stage = !execution->isPaced                ? Stage::Executing
          : !iterations                      ? Stage::Declined
          : execution->scatter.timesOriginal ? Stage::Warming
                                             : Stage::Executing;
  done = started = arrived = 0;
  hasEarly = false;
}

void Pace::timeSlice(Mark reached, unsigned threads) {
  const Stage was = stage;
  const bool isWarm = was == Stage::Timing;
  if ((was != Stage::Warming && !isWarm) || started < threads ||
      !advance(was, Stage::Marking))
    return;
  if (reached.done - warm.done <= iterations / partsOfLoop ||
      reached.time - (isWarm ? warm.time : began) < briefestTiming) {
    stage = was;
  } else if (const long faults = pageFaults(),
             before = std::exchange(faultsWhenWarm, faults);
             !isWarm || double(faults - before) * faultSeconds >
                            reached.time - warm.time) {
    // First touches of the program's arrays would make the original look slow.
    warm = reached;
    stage = Stage::Timing;
  } else {
    timed = reached;
    const double rate =
        (timed.time - warm.time) / double(timed.done - warm.done);
    if (secondsPerIteration == 0)
      stake += execution->stakedShare * rate * double(iterations);
    secondsPerIteration = std::max(secondsPerIteration, rate);
    // Little is left to gain, or the whole is soon timed.
    const bool declines = timed.done > iterations / 2 ||
                          (execution->originalSeconds == 0 &&
                           rate * double(iterations) < Policy::longerThanStart);
    timed.done = declines ? 0 : timed.done;
    stage = declines ? Stage::Declined : Stage::Meeting;
  }
}

/// False if some thread is so long in coming that the stake would be gone.
bool Pace::meet(unsigned threads) {
  ++arrived;
  waitUntil([&] {
    if (!mustMeet || arrived == threads)
      advance(Stage::Meeting, Stage::Executing);
    else if (now() - timed.time > stake / 2)
      advance(Stage::Meeting, Stage::Declined);
    return stage != Stage::Meeting;
  });
  return stage != Stage::Declined;
}

double Pace::debtAt(Mark reached) const {
  const double expected =
      double(reached.done - timed.done) * secondsPerIteration;
  return reached.time - timed.time -
         (execution->originalSeconds > 0
              ? std::min(expected, execution->originalSeconds)
              : expected);
}

void Pace::retreatAt(Mark reached) {
  if (advance(Stage::Executing, Stage::Retreating)) {
    debtAtRetreat = debtAt(reached);
    retreated = reached;
  }
}

long Pace::next(Runner &runner, unsigned threads, double owedSeconds) {
  using Own = Runner::Stage;
  if (!execution->isPaced)
    return restInExecutor;
  if (runner.stage == Own::Ready) {
    ++started;
    runner.spare = execution->stake / 2;
    const bool times = execution->scatter.timesOriginal || !iterations;
    runner.stage = times ? Own::Timing : Own::Executing;
    return times ? -runner.stride.start(now(), 0, 0)
                 : runner.stride.start(now(), stake,
                                       secondsPerIteration * threads);
  }
  const Mark reached = {now(), done += runner.stride.last()};
  if (runner.stage == Own::Timing) {
    timeSlice(reached, threads);
    const Stage is = stage;
    // Slices go on to the end, so that the iterations get counted.
    if (is < Stage::Meeting || is == Stage::Declined || !meet(threads))
      return -runner.stride.next(reached.time,
                                 4 * (reached.time - began) / slicesInTiming);
    runner.stage = Own::Executing;
    runner.spare = stake / 2 - owedSeconds;
    return runner.stride.start(now(), stake, secondsPerIteration * threads);
  }

  runner.executed += runner.stride.last();
  if (const long executed = runner.executed * threads;
      executed >= iterations / earlyParts && !hasEarly &&
      !hasEarly.exchange(true))
    early = {reached.time - runner.faultSeconds, timed.done + executed};
  const double debt = debtAt(reached) + owedSeconds;
  if (debt > stake)
    retreatAt(reached);
  runner.spare = stake / 2 - debt;
  if (stage == Stage::Executing)
    return runner.stride.next(reached.time, stake - debt);
  runner.stage = Own::AsWritten;
  return restAsWritten;
}

void Pace::finish(Runner &runner) {
  if (!execution->isPaced)
    return;
  started += runner.stage == Runner::Stage::Ready;
  arrived += runner.stage <= Runner::Stage::Timing;
  if (runner.stage == Runner::Stage::Timing)
    done += runner.stride.last() / 2;
}

void Pace::report(Outcome &outcome, double ended) const {
  if (stage < Stage::Executing) {
    outcome.ranAsWritten = true;
    outcome.saved = -outcome.setupSeconds - (timed.done ? stake / 2 : 0);
    outcome.seconds -= outcome.setupSeconds;
    return;
  }
  const double setup = timed.done ? outcome.setupSeconds : 0;
  if (timed.done) {
    outcome.originalSeconds = (timed.time - warm.time) /
                              double(timed.done - warm.done) *
                              double(iterations);
    outcome.executedShare = 1 - double(timed.done) / double(iterations);
  }
  if (hasRetreated()) {
    outcome.isCutShort = true;
    outcome.saved = -(debtAtRetreat + retreatEnded - retreated.time + setup);
    // The first slices are the dearest, so they tell only so much of the whole.
    constexpr double farthestGuess = 4;
    outcome.neededStake =
        debtAtRetreat *
        std::min(farthestGuess, double(iterations - timed.done) /
                                    double(retreated.done - timed.done + 1));
  } else if (timed.done) {
    const double executed = (ended - timed.time) / outcome.executedShare;
    outcome.seconds = executed + setup;
    const double atFirst = early.done ? (early.time - timed.time) /
                                            double(early.done - timed.done) *
                                            double(iterations)
                                      : 0;
    // An inspector is slow at first in any case.
    if (execution->scatter.step == Step::Execute &&
        atFirst > heavierAtFirst * executed)
      outcome.originalSeconds *= executed / atFirst;
  }
}

} // namespace ie

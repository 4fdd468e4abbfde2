#include "gather/Growth.h"

namespace ie {

/// Of an execution. Less would make a piece of plan too small to keep.
constexpr double leastToRecord = 0.01;

double Profile::secondsUntil(long iterations) const {
  if (iterations <= 0 || count < 2)
    return iterations > 0 ? seconds : 0;
  const unsigned mark = std::min(63U - __builtin_clzl(iterations), count - 2);
  const double part = double(iterations) / double(1L << mark) - 1;
  return std::min(seconds,
                  marks[mark] + part * (marks[mark + 1] - marks[mark]));
}

double Profile::discount(long iterations, double usualSeconds) {
  const auto last = unsigned(__builtin_ctzl(iterations));
  const double spent = last < count ? marks[last] : seconds;
  const double usual = last + 1 < count ? marks[last + 1] - marks[last]
                                        : usualSeconds - (seconds - spent);
  const double lost = std::clamp(spent - usual, 0.0, spent);
  for (unsigned mark = 0; mark < count; ++mark)
    marks[mark] =
        float(mark < last ? (spent - lost) / double(1L << (last - mark))
                          : marks[mark] - lost);
  seconds -= lost;
  return lost;
}

void Grower::open(const Execution &newExecution, const Growth &growth,
                  Coverage &newCoverage, const Array<Source> &newSources) {
  *this = {};
  execution = &newExecution;
  coverage = &newCoverage;
  sources = &newSources;
  stage = Stage::Ready;
  const Decision decision = execution->gather;
  if (decision.step == Step::Probe) {
    *coverage = {};
  } else if (decision.step == Step::Inspect &&
             decision.strategy == Strategy::Original) {
    coverage->isWhole = true;
  }
  uses = !execution->isPaced || coverage->isWhole ||
         growth.share >= growth.shareToTry;
  began = now();
}

double Grower::expectedFor(long from, long to) const {
  const Profile &profile = coverage->profile;
  // A profile may be from a slow execution.
  const double scale = coverage->scale > 0 ? coverage->scale
                       : profile.seconds > execution->originalSeconds
                           ? execution->originalSeconds / profile.seconds
                           : 1;
  return (profile.secondsUntil(to) - profile.secondsUntil(from)) * scale;
}

long Grower::next() {
  const Decision decision = execution->gather;
  if (decision.step == Step::Execute &&
      !gatherRow(decision.strategy).followsTape)
    return restAsWritten;
  if (!execution->isPaced || (decision.step == Step::Inspect &&
                              decision.strategy == Strategy::Original))
    return restInExecutor;
  const double time = now();
  if (decision.step == Step::Probe)
    return probe(time);
  done += stage == Stage::Skipping ? coverage->planned - done : stride.last();
  if (stage == Stage::Ready) {
    stage = uses ? Stage::Using : Stage::Anchoring;
    stride.start(time, uses ? execution->stake : 0,
                 expectedFor(0, 1024) / 1024);
    if (coverage->isWhole || coverage->planned)
      return stride.shorten(coverage->isWhole ? LONG_MAX : coverage->planned);
  }
  const long slice = stage == Stage::Recording ? record(time) : use(time);
  restBegan = slice == restAsWritten ? now() : 0;
  return slice;
}

long Grower::probe(double time) {
  if (stage != Stage::Ready) {
    done = nextMark;
    coverage->profile.mark(time - began);
  }
  const double budget = execution->stake / 16;
  if (stage == Stage::Ready)
    stage = Stage::Sampling;
  else if (stage == Stage::Sampling &&
           (time - began > budget ||
            allSources([](const Source &source) { return !source.ie_miss; })))
    stage = Stage::Profiling;
  nextMark = std::max(2 * done, 1L);
  if (stage != Stage::Sampling)
    return done - nextMark;
  sampled = nextMark;
  return nextMark - done;
}

long Grower::use(double time) {
  const long left = coverage->isWhole ? LONG_MAX : coverage->planned - done;
  if (left == 0) {
    if (stage == Stage::Using)
      endUse(time, false);
    if (execution->stake + saved < leastToRecord * execution->originalSeconds) {
      stage = Stage::Done;
      return restAsWritten;
    }
    stage = Stage::Recording;
    began = time;
    for (Source &source : *sources)
      source.startRecording();
    return stride.start(time, execution->stake + saved,
                        expectedFor(done, done + 1024) / 1024);
  }
  // A tape numbers the elements from the first load's.
  if (stage == Stage::Anchoring &&
      allSources([](const Source &source) { return source.hasOrigin(); })) {
    stage = Stage::Skipping;
    return -left;
  }
  // A copy is refreshed ahead of its use, and repaid by it.
  double debt = time - began - expectedFor(0, done);
  for (const Source &source : *sources)
    debt -= source.refreshSeconds + source.tally.setupSeconds;
  // The profile has its noise, and a winner runs with no stake.
  constexpr double noise = 0.05;
  const double room =
      std::max(execution->stake, leastToRecord * execution->originalSeconds) +
      noise * expectedFor(0, done) - debt;
  if (room < 0) {
    endUse(time, false);
    isCutShort = true;
    stage = Stage::Done;
    return restAsWritten;
  }
  stride.next(time, room);
  return stride.shorten(left);
}

void Grower::endUse(double time, bool isAtEnd) {
  plannedExpected = expectedFor(0, isAtEnd ? LONG_MAX : done);
  plannedSeconds = time - began;
  saved = plannedExpected - plannedSeconds;
}

long Grower::record(double time) {
  double room = execution->stake + saved + expectedFor(coverage->planned, done);
  for (Source &source : *sources)
    room -= source.buildAsItRecords();
  room -= now() - began;
  // Slices shrink with the room, and would never use it up.
  constexpr double spent = 1.0 / 16;
  if (room > spent * std::max(execution->stake + saved, 0.0) &&
      !allSources([](const Source &source) { return !source.ie_miss; }))
    return stride.next(time, room);
  endRecording(false);
  return restAsWritten;
}

void Grower::endRecording(bool isAtEnd) {
  for (Source &source : *sources)
    source.endRecording(isAtEnd);
  recordingSeconds =
      now() - began - expectedFor(coverage->planned, isAtEnd ? LONG_MAX : done);
  saved -= recordingSeconds;
  coverage->planned = done;
  coverage->isWhole = isAtEnd;
  stage = Stage::Done;
}

void Grower::finish() {
  const double time = now();
  if (execution->gather.step == Step::Probe)
    coverage->profile.seconds = time - began;
  if (stage == Stage::Sampling || stage == Stage::Profiling)
    saved = -coverage->profile.discount(sampled, execution->originalSeconds);
  else if (stage == Stage::Using)
    endUse(time, true);
  else if (stage == Stage::Recording)
    endRecording(true);
  else if (stage == Stage::Anchoring || stage == Stage::Skipping)
    coverage->isWhole = true;
  // The machine's speed drifts, and what ran as written tells how it is now.
  constexpr double tellingRest = 0.2;
  const Profile &profile = coverage->profile;
  const double rest = profile.seconds - profile.secondsUntil(done),
               before = expectedFor(0, LONG_MAX);
  if (stage != Stage::Done || restBegan == 0 ||
      rest <= tellingRest * profile.seconds) {
    coverage->scale = 0;
    expected = before;
    return;
  }
  coverage->scale = (time - restBegan) / rest;
  expected = expectedFor(0, LONG_MAX);
  saved += plannedExpected * (expected / before - 1);
  plannedExpected *= expected / before;
}

void GrowthSurvey::add(const Grower &grower, double refreshSeconds) {
  const Coverage &coverage = grower.covered();
  expected = std::max(expected, grower.expected);
  taken = std::max(taken, grower.expected - grower.saved);
  recording = std::max(recording, grower.recordingSeconds);
  allExpected += coverage.profile.seconds;
  covered += coverage.profile.secondsUntil(coverage.isWhole ? LONG_MAX
                                                            : coverage.planned);
  plannedExpected += grower.plannedExpected;
  planned += grower.plannedSeconds;
  refresh += refreshSeconds;
  isWhole &= coverage.isWhole;
  isCutShort |= grower.isCutShort;
}

void GrowthSurvey::report(const Execution &execution, Growth &growth,
                          Outcome &outcome) const {
  const Decision decision = execution.gather;
  outcome.isCutShort = isCutShort;
  if (!execution.isPaced || (decision.step == Step::Execute && !isCutShort) ||
      (decision.step == Step::Inspect &&
       decision.strategy == Strategy::Original))
    return;
  // The body as written should cost the same in the copy. Beyond the noise of
  // whole timings, it has not.
  constexpr double noise = 1.25;
  outcome.saved = std::min(expected - taken,
                           noise * execution.originalSeconds - outcome.seconds +
                               std::max(expected - taken, 0.0));
  if (decision.step != Step::Inspect)
    return;

  // A refresh sweeps the source whatever the part, so a small one may lose
  // where the whole would win; and a very small one has only cold caches.
  constexpr double clearWin = 0.85, clearLoss = 1.5;
  constexpr double warmShare = 0.05, tellingShare = 0.25;
  const double triedShare =
      std::exchange(growth.share, allExpected > 0 ? covered / allExpected : 1);
  outcome.setupSeconds = recording;
  outcome.isGrowing = !isWhole;
  if (plannedExpected > 0) {
    const bool isTelling = triedShare >= tellingShare;
    const bool earned = planned < (isTelling ? clearWin : 1) * plannedExpected;
    const bool isHopeless =
        isCutShort ||
        (!earned &&
         (isTelling ||
          planned - refresh > (triedShare < warmShare ? clearLoss : clearWin) *
                                  plannedExpected));
    // One timing may have been interrupted.
    outcome.isCutShort =
        std::exchange(growth.wasHopeless, isHopeless) && isHopeless;
    growth.shareToTry =
        earned || isHopeless ? 0 : std::min(2 * triedShare, tellingShare);
  }
  outcome.earns = growth.share >= growth.shareToTry && !growth.wasHopeless;
}

} // namespace ie

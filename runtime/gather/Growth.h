// The slices of one thread's gather: the planned ones in the executor, then as
// many recorded as the stake pays for, and the rest as written.
#pragma once

#include "Stride.h"
#include "gather/Source.h"
#include <iterator>

namespace ie {

/// When the original reaches each iteration whose number is a power of two.
class Profile {
public:
  void mark(double seconds) {
    if (count < std::size(marks))
      marks[count++] = float(seconds);
  }
  double secondsUntil(long iterations) const;
  /// Takes out, and gives, what the first `iterations` lost by not running as
  /// written. They are a power of two.
  double discount(long iterations, double usualSeconds);

  double seconds = 0; ///< Of all the thread's iterations.

private:
  float marks[40] = {};
  unsigned count = 0;
};

/// One thread's plan, as far as it concerns all of its sources.
struct Coverage {
  Profile profile;
  double scale = 0; ///< Of the profile, by the last execution; 0 if unknown.
  long planned = 0; ///< The first so many iterations.
  bool isWhole = false;
};

/// What the team's threads have in common.
struct Growth {
  Strategy strategy = Strategy::Original;
  /// A part that is too small to earn waits until it is this share of the loop.
  double shareToTry = 0;
  double share = 0;
  bool wasHopeless = false;
};

class Grower {
public:
  void open(const Execution &execution, const Growth &growth,
            Coverage &coverage, const Array<Source> &sources);
  long next();
  void finish();
  bool usesPlan() const { return uses; }

  // After the execution. Expected seconds are those of the original.
  double expected = 0, saved = 0;
  double plannedExpected = 0, plannedSeconds = 0, recordingSeconds = 0;
  bool isCutShort = false;
  const Coverage &covered() const { return *coverage; }

private:
  enum class Stage : uint8_t {
    Ready,
    Sampling,
    Profiling,
    Anchoring,
    Skipping,
    Using,
    Recording,
    Done
  };

  long probe(double time);
  long use(double time);
  long record(double time);
  void endUse(double time, bool isAtEnd);
  void endRecording(bool isAtEnd);
  double expectedFor(long from, long to) const;
  template <class Holds> bool allSources(Holds holds) const {
    return std::all_of(sources->begin(), sources->end(), holds);
  }

  const Execution *execution = nullptr;
  Coverage *coverage = nullptr;
  const Array<Source> *sources = nullptr;
  Stage stage = Stage::Done;
  bool uses = false;
  Stride stride;
  long done = 0, nextMark = 0, sampled = 1;
  double began = 0, restBegan = 0;
};

/// Adds one thread after another, and then says what became of the plan.
class GrowthSurvey {
public:
  void add(const Grower &grower, double refreshSeconds);
  void report(const Execution &execution, Growth &growth,
              Outcome &outcome) const;

private:
  double expected = 0, taken = 0, recording = 0; ///< The slowest thread's.
  double allExpected = 0, covered = 0, plannedExpected = 0, planned = 0,
         refresh = 0;
  bool isWhole = true, isCutShort = false;
};

} // namespace ie

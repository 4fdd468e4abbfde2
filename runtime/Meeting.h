// How the threads of an `omp for` agree on a branch. Meeting before the loop
// keeps early threads waiting, so while the original runs they meet after it,
// and a loop too short to repay even that retires.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace ie {

/// Every thread of a team reads the same way. It changes only while one team is
/// counted in, all of it.
class Meeting {
public:
  enum class Way : uint8_t { After, Before, Never };

  /// Unless it gets Never, the thread is counted until its team leaves.
  Way enter(long trips, unsigned threads);
  /// By one thread, after all of its team have entered. Never holds for good,
  /// for loops of up to about `trips`.
  void leave(unsigned threads, long trips, Way next);
  /// Loops with fewer trips have retired.
  uint64_t threshold() const { return state >> thresholdShift; }

  /// What meeting after the loop took. Noise only adds, so the least is
  /// believed.
  void noteBarrier(double seconds) {
    leastBarrier =
        barriers++ ? std::min<double>(leastBarrier, seconds) : seconds;
  }
  double barrierSeconds() const { return leastBarrier; }
  /// What meeting before the loop adds: four barriers, and under a dynamic
  /// schedule, the work that early threads could have done.
  double secondsBefore(bool isDynamic) const {
    return 4 * leastBarrier +
           (isDynamic ? std::max(lastArrival - firstArrival, 0.0) : 0);
  }
  bool isBarrierKnown() const { return barriers > 2; }

  /// These are mixed up if teams overlap, which only blurs a timing.
  std::atomic<double> firstArrival, lastArrival, met;
  std::atomic<unsigned> originalsInARow;

private:
  static constexpr unsigned thresholdShift = 21;
  static constexpr uint64_t meetsBefore = 1 << (thresholdShift - 1);
  std::atomic<uint64_t> state, barriers;
  std::atomic<double> leastBarrier;
};

/// Tells whether a loop whose threads decide alone is long enough to give each
/// of them a driver.
class Screen {
public:
  /// Adds one thread's time in one execution.
  void add(double seconds, long trips, unsigned threads);
  bool isPassed(long trips) const {
    return uint64_t(trips) >= passedFrom.load(std::memory_order_relaxed);
  }
  /// Loops with fewer trips have retired.
  uint64_t threshold() const { return retiredBelow; }

private:
  std::atomic<uint64_t> passedFrom{UINT64_MAX}, retiredBelow;
  std::atomic<unsigned> samples, longSamples;
};

} // namespace ie

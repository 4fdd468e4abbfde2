// How many iterations a thread runs before it looks at the clock again.
#pragma once

#include <algorithm>
#include <climits>

namespace ie {

/// A slice, as ie_nextSlice gives it: positive for the executor's body.
constexpr long restInExecutor = LONG_MAX, restAsWritten = -LONG_MAX;

class Stride {
public:
  /// `room` is what may be lost. An executor that has not been timed yet may be
  /// hundreds of times slower than the original.
  long start(double time, double room, double secondsPerIteration) {
    constexpr double worstSlowdown = 512;
    began = time;
    asWritten = secondsPerIteration;
    return resize(secondsPerIteration > 0
                      ? room / (worstSlowdown * secondsPerIteration)
                      : 1);
  }
  /// Doubles, until a slice would take a quarter of `room`, or all of it if the
  /// executor suddenly became that much slower than the original.
  long next(double time, double room) {
    constexpr double briefest = 5e-6, suddenSlowdown = 32;
    const double wanted = std::max(room / 4, briefest), took = time - began;
    began = time;
    const double size =
        double(iterations) * (2 * took < wanted ? 2 : wanted / took);
    return resize(asWritten > 0 ? std::min(size, std::max(room / suddenSlowdown,
                                                          briefest) /
                                                     asWritten)
                                : size);
  }
  long shorten(long most) { return iterations = std::min(iterations, most); }
  long last() const { return iterations; }

private:
  long resize(double wanted) {
    return iterations = long(std::clamp(wanted, 1.0, 1e15));
  }

  long iterations = 0;
  double began = 0, asWritten = 0;
};

} // namespace ie

// The last few timings of one way to run a loop.
#pragma once

#include <algorithm>
#include <cstdint>

namespace ie {

class Timing {
public:
  void add(double seconds) {
    samples[count++ % kept] = float(seconds);
    count -= count == 4 * kept ? kept : 0;
    float sorted[kept];
    const unsigned known = std::min(count, kept);
    std::partial_sort_copy(samples, samples + known, sorted, sorted + known);
    median = sorted[(known - 1) / 2];
  }
  void forget() { median = float(count = 0); }
  /// How many there have been; it stops counting at about 20.
  unsigned size() const { return count; }
  /// The median. Noise only adds, so of two the lesser is believed.
  double seconds() const { return median; }

  float setupSeconds = 0;
  uint64_t lastRun = 0;

private:
  static constexpr unsigned kept = 5;
  float samples[kept] = {}, median = 0;
  unsigned count = 0;
};

} // namespace ie

#include "Meeting.h"
#include "Clock.h"

namespace ie {
namespace {

uint64_t justAbove(long trips) {
  return uint64_t(trips) + uint64_t(trips) / 4 + 1;
}

} // namespace

Meeting::Way Meeting::enter(long trips, unsigned threads) {
  uint64_t was = state.load(std::memory_order_acquire);
  do {
    if (uint64_t(trips) < was >> thresholdShift)
      return Way::Never;
  } while (!state.compare_exchange_weak(was, was + 1));
  const uint64_t before = was & (meetsBefore - 1);
  if (before == 0)
    firstArrival = now();
  if (before + 1 == threads)
    lastArrival = now();
  return was & meetsBefore ? Way::Before : Way::After;
}

void Meeting::leave(unsigned threads, long trips, Way next) {
  uint64_t alone = (state & ~(meetsBefore - 1)) | threads;
  const uint64_t kept = alone >> thresholdShift;
  const uint64_t threshold =
      next == Way::Never && !(justAbove(trips) >> (64 - thresholdShift))
          ? justAbove(trips)
          : kept;
  if (!state.compare_exchange_strong(
          alone, std::max(threshold, kept) << thresholdShift |
                     (next == Way::Before ? meetsBefore : 0)))
    state -= threads;
}

void Screen::add(double seconds, long trips, unsigned threads) {
  // A lane takes a microsecond or two to open and close. No interruption lasts
  // as long as the second.
  constexpr double longSeconds = 30e-6, surelyLongSeconds = 2e-3;
  constexpr unsigned executionsToTell = 4;
  const unsigned longs = longSamples += seconds > longSeconds;
  const bool isComplete = ++samples >= executionsToTell * threads;
  if (seconds > surelyLongSeconds ||
      (isComplete && 2 * longs >= executionsToTell * threads))
    passedFrom = std::min<uint64_t>(passedFrom, uint64_t(trips) / 2);
  else if (isComplete)
    retiredBelow = std::max<uint64_t>(retiredBelow, justAbove(trips));
  if (isComplete)
    samples = longSamples = 0;
}

} // namespace ie

// The runtime's only clock.
#pragma once

#include "Erratic.h"
#include <ctime>

namespace ie {

inline double secondsOn(clockid_t clock) {
  if (erratic::isOn.load(std::memory_order_relaxed))
    return erratic::time();
  timespec time;
  clock_gettime(clock, &time);
  return double(time.tv_sec) + 1e-9 * double(time.tv_nsec);
}

inline double now() { return secondsOn(CLOCK_MONOTONIC); }

} // namespace ie

// What the threads of a team share during one execution of a loop.
#pragma once

#include "Memory.h"
#include "Policy.h"
#include <ctime>

namespace ie {

/// Written before the team starts, and constant while it runs.
struct Execution {
  Decision scatter, gather;
  unsigned traits = 0;
  long trips = 0;
  /// The team has the gate, and may use barriers.
  bool isExclusive = false;
  /// Iterations are dealt out in small chunks, to even out the work.
  bool isCyclic = false;
  /// The loop tells the operand of each update that misses.
  bool givesOperands = false;
  /// See Company.h.
  bool hasCompany = false;
};

/// What one thread reports of an execution.
struct Tally {
  uint64_t accesses = 0; ///< As many as the plan expected.
  uint64_t misses = 0;
  double setupSeconds = 0;
  bool isOutOfMemory = false;

  bool isStale() const { return misses > accesses / 16; }
  void add(const Tally &other) {
    accesses += other.accesses;
    misses += other.misses;
    setupSeconds = std::max(setupSeconds, other.setupSeconds);
    isOutOfMemory |= other.isOutOfMemory;
  }
};

inline double now() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return double(time.tv_sec) + 1e-9 * double(time.tv_nsec);
}

} // namespace ie

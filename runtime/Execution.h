// What the threads of a team share during one execution of a loop.
#pragma once

#include "Clock.h"
#include "Memory.h"
#include "order/Order.h"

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
  /// Scratch that this execution does not use is given back.
  bool dropsScratch = false;

  Course course = {};
  bool mayPermute = false, isPermuted = false;

  /// The loop goes on as written, once it has lost `stake` seconds.
  bool isPaced = false;
  double stake = 0;
  double originalSeconds = 0; ///< 0 if unknown.
  double stakedShare = 0; ///< Of that, to add to the stake once it is known.
};

/// What one thread reports of an execution.
struct Tally {
  uint64_t accesses = 0; ///< As many as the plan expected.
  uint64_t misses = 0;
  double setupSeconds = 0;
  bool isOutOfMemory = false;
  bool isPartial = false; ///< The stake paid for only some of the memory.

  bool isStale() const { return misses > accesses / 16; }
  void add(const Tally &other) {
    accesses += other.accesses;
    misses += other.misses;
    setupSeconds = std::max(setupSeconds, other.setupSeconds);
    isOutOfMemory |= other.isOutOfMemory;
    isPartial |= other.isPartial;
  }
  void report(Outcome &outcome) const {
    outcome.setupSeconds = setupSeconds;
    outcome.isStale = isStale() && !isPartial;
    outcome.isGrowing = isPartial;
    outcome.isOutOfMemory = isOutOfMemory;
  }
};

} // namespace ie

// IE_STATS: what each loop did, written when the process exits.
#pragma once

#include "Driver.h"

namespace ie {

struct Counters {
  /// Adds one thread's share of an execution.
  void addWork(const Summary &summary);
  /// Adds an execution; one thread of the team does.
  void addExecution(const Summary &summary, bool isValid, double seconds);

  std::atomic<uint64_t> valid, original, inspector, executor;
  std::atomic<uint64_t> misses, mergedBytes;
  std::atomic<int64_t> nanoseconds, savedNanoseconds;
  std::atomic<bool> lacksSavings;
  std::atomic<Strategy> choice;
  std::atomic<Motive> motive{Motive::InvalidPath};
};

} // namespace ie

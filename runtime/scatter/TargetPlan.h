// What inspection learned of one thread's updates to one target.
#pragma once

#include "Memory.h"

namespace ie {

/// A wider gap than this separates two arrays, as far as a window cares.
constexpr size_t widestGap = size_t(4) << 20;

/// Ranges are as they were when the array began at `base`.
struct TargetPlan {
  int kind = -1; ///< Negative if no thread updated the target.
  uintptr_t base = 0;
  uint64_t updates = 0;

  Range seen;  ///< Every element that the thread updated.
  Range dense; ///< The part of that with most updates and no wide gap.
  Range owned; ///< The best part of that where no other thread updates more.
  uint64_t denseUpdates = 0, ownedUpdates = 0;

  /// The same over the team, in every thread's plan.
  Range teamSeen, teamDense;
  uint64_t teamUpdates = 0;
};

} // namespace ie

// Whether a loop's iterations may run in any order.
#pragma once

#include "body/Slots.h"

namespace ie {

struct Independence {
  /// Arrays that the proof takes to be apart, and whose extents will tell.
  std::vector<std::pair<Slot, Slot>> apart;
  /// For some, nothing can tell. Iterations that met through them would race,
  /// if the schedule is free to give any two to different threads.
  bool needsFreeSchedule = false;
  /// It sets a variable of the region around it, which outlives the loop.
  bool leavesValues = false;
};

/// None unless each iteration writes only its own variables and elements, which
/// no other reads, and updates only what none reads.
std::optional<Independence> proveIndependence(const Body &body);

/// True for an array that is a whole object: no pointer outside it leads into
/// it.
bool isWholeObject(const Slot &slot);

} // namespace ie

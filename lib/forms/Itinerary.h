// What a loop tells its guide, as C text; see <ie/order.h>.
#pragma once

#include "body/Body.h"

namespace ie {

struct Itinerary {
  /// Each is the arguments of one IE_SHOW_ROWS or IE_SHOW_OWN, after the guide.
  std::vector<std::string> rows, own;
  bool isIndependent = false;
  /// As in Independence.
  bool needsFreeSchedule = false, leavesValues = false;
  std::set<std::string> overlaps; ///< Calls of ie_overlap.

  void keepOrder() {
    isIndependent = needsFreeSchedule = leavesValues = false;
    overlaps.clear();
  }
  bool operator==(const Itinerary &other) const {
    return std::tie(rows, own, isIndependent, needsFreeSchedule, leavesValues,
                    overlaps) == std::tie(other.rows, other.own,
                                          other.isIndependent,
                                          other.needsFreeSchedule,
                                          other.leavesValues, other.overlaps);
  }
};

/// Its text may be evaluated before the loop, if that has any iterations.
Itinerary findItinerary(const Body &body, const Construct::Bounds &bounds,
                        const Needs &needs);

} // namespace ie

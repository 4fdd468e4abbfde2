// What the guard around a counted outer loop tells of it.
#pragma once

#include <cstdint>

namespace ie {

struct OuterCount {
  uint64_t entry = 0; ///< Differs each time that the loop starts; 0 outside it.
  uint64_t trips = 0;
  bool isExact = false; ///< Otherwise the loop may end sooner.
};

OuterCount outerCountOf(uint64_t funcID);

} // namespace ie

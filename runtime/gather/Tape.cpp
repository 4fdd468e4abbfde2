#include "gather/Tape.h"

namespace ie {

std::pair<uint32_t *, uint32_t *> Tape::extend(const uint32_t *end) {
  length = size_t(end - begin());
  if (!buffer.reserve((length + length / 2 + 1024) * sizeof(uint32_t)))
    return {};
  auto *first = buffer.data<uint32_t>();
  return {first + length, first + buffer.size() / sizeof(uint32_t) - padding};
}

void Tape::seal(const uint32_t *end) {
  length = size_t(end - begin());
  if (!length)
    return;
  std::fill_n(buffer.data<uint32_t>() + length, padding, sentinel);
  buffer.trim((length + padding) * sizeof(uint32_t));

  // Signed, since SSE2 compares only that way.
  int32_t lowest = 0, highest = 0;
  for (const uint32_t element : *this) {
    lowest = std::min(lowest, int32_t(element - firstElement));
    highest = std::max(highest, int32_t(element - firstElement));
  }
  hull = {firstElement + uint32_t(lowest),
          uintptr_t(firstElement) + uint32_t(highest) + 1};
}

void Tape::release() {
  buffer.release();
  length = 0;
  hull = {};
}

} // namespace ie

#include "gather/Tape.h"

namespace ie {

std::pair<uint32_t *, uint32_t *> Tape::extend(const uint32_t *end) {
  length = end ? size_t(end - begin()) : length;
  if (!buffer.reserve((length + length / 2 + 1024) * sizeof(uint32_t)))
    return {};
  auto *first = buffer.data<uint32_t>();
  return {first + length, first + buffer.size() / sizeof(uint32_t) - padding};
}

void Tape::seal(const uint32_t *end) {
  length = end ? size_t(end - begin()) : length;
  if (!length)
    return;
  std::fill_n(buffer.data<uint32_t>() + length, padding, sentinel);

  // Signed, since SSE2 compares only that way.
  int32_t lowest = 0, highest = 0;
  for (const uint32_t *at = begin() + std::exchange(sealed, length);
       at != this->end(); ++at) {
    lowest = std::min(lowest, int32_t(*at - firstElement));
    highest = std::max(highest, int32_t(*at - firstElement));
  }
  hull = hull.joined({firstElement + uint32_t(lowest),
                      uintptr_t(firstElement) + uint32_t(highest) + 1});
}

void Tape::trim() { buffer.trim((length + padding) * sizeof(uint32_t)); }

void Tape::forgetOrder(bool keepsRoom) {
  forgotten += length;
  length = sealed = 0;
  if (!keepsRoom)
    buffer.release();
}

void Tape::release() {
  buffer.release();
  length = sealed = forgotten = 0;
  hull = {};
}

} // namespace ie

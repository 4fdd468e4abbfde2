// The elements that one thread loaded through one expression, in order.
#ifndef IE_RUNTIME_GATHER_TAPE_H
#define IE_RUNTIME_GATHER_TAPE_H

#include "Memory.h"
#include <ie/gather.h>

namespace ie {

/// Elements are numbered so that the first load is of `firstElement`. A tape
/// therefore fits its array wherever that moves.
class Tape {
public:
  static constexpr uint32_t firstElement = 1U << 31, sentinel = UINT32_MAX;
  /// Sentinels after the end, which looking ahead may read.
  static constexpr size_t padding = IE_TAPE_LOOKAHEAD + 1;

  [[nodiscard]] bool append(size_t element) {
    if (__builtin_expect(length == room, 0) && !grow())
      return false;
    if (__builtin_expect(element >= sentinel, 0))
      element = firstElement; // Will miss.
    buffer.data<uint32_t>()[length++] = uint32_t(element);
    return true;
  }
  /// Ends the recording.
  void seal();
  void release();

  const uint32_t *begin() const { return buffer.data<uint32_t>(); }
  const uint32_t *end() const { return begin() + length; }
  size_t size() const { return length; }
  Range elements() const { return hull; }

private:
  bool grow();

  Buffer buffer;
  size_t length = 0, room = 0;
  Range hull;
};

/// Calls `visit` with a value of the unsigned type that has `bytes` bytes.
template <class Visit> void withBits(size_t bytes, Visit visit) {
  switch (bytes) {
  case 1:
    return visit(uint8_t());
  case 2:
    return visit(uint16_t());
  case 4:
    return visit(uint32_t());
  default:
    return visit(uint64_t());
  }
}

} // namespace ie

#endif

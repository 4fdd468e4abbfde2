// The elements that one thread loaded through one expression, in order.
#pragma once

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

  /// Keeps what was written up to `end`, and gives room for more: empty if
  /// there is no memory.
  std::pair<uint32_t *, uint32_t *> extend(const uint32_t *end);
  /// Ends the recording at `end`.
  void seal(const uint32_t *end);
  void release();
  /// Frees the loads, and keeps only their number and their hull.
  void forgetOrder() { buffer.release(); }
  bool hasOrder() const { return length && buffer.size(); }

  const uint32_t *begin() const { return buffer.data<uint32_t>(); }
  const uint32_t *end() const { return begin() + length; }
  size_t size() const { return length; }
  Range elements() const { return hull; }

private:
  Buffer buffer;
  size_t length = 0;
  Range hull;
};

} // namespace ie

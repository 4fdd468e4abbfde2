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

  /// Keeps what was written up to `end`, or with null what there is, and gives
  /// room for more: empty if there is no memory.
  std::pair<uint32_t *, uint32_t *> extend(const uint32_t *end);
  /// Ends the recording at `end`, for now.
  void seal(const uint32_t *end);
  void trim();
  void release();
  /// Drops the loads, and keeps only their number and their hull.
  void forgetOrder(bool keepsRoom);
  bool hasOrder() const { return length && !forgotten; }

  /// The loads that are not forgotten.
  const uint32_t *begin() const { return buffer.data<uint32_t>(); }
  const uint32_t *end() const { return begin() + length; }
  size_t size() const { return forgotten + length; }
  Range elements() const { return hull; }

private:
  Buffer buffer;
  size_t length = 0, sealed = 0, forgotten = 0;
  Range hull;
};

} // namespace ie

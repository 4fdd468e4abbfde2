// The queues of a segment's accesses, which streams and bins both keep.
#pragma once

#include "Memory.h"
#include <ie/loop.h>

namespace ie {

constexpr size_t segmentElements = size_t(1) << IE_SEGMENT_BITS;

constexpr size_t entryBytesFor(size_t elementBytes) {
  return sizeof(ie_offset) + elementBytes;
}

/// Visits each entry of a queue that is not in the cache.
template <size_t elementBytes, class Visit>
void forEachEntry(ie_cursor queue, Visit visit) {
  constexpr size_t stride = entryBytesFor(elementBytes), lookahead = 2048;
  constexpr size_t perLine = cacheLine / stride;
  while (size_t(queue.ie_end - queue.ie_entry) >= perLine * stride) {
    prefetch<0, 2>(addressOf(queue.ie_entry) + lookahead);
    for (size_t i = 0; i < perLine; ++i, queue.ie_entry += stride)
      visit(queue.ie_entry);
  }
  for (; queue.ie_entry != queue.ie_end; queue.ie_entry += stride)
    visit(queue.ie_entry);
}

} // namespace ie

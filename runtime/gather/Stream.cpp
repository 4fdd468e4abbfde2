#include "gather/Stream.h"
#include <cstring>

namespace ie {
namespace {

uint16_t offsetAt(const char *entry) {
  uint16_t offset;
  std::memcpy(&offset, entry, sizeof offset);
  return offset;
}

} // namespace

bool Stream::build(const Tape &tape, size_t bytes) {
  elementBytes = bytes;
  firstSegment = tape.elements().begin >> IE_SEGMENT_BITS;
  const size_t count =
      ((tape.elements().end - 1) >> IE_SEGMENT_BITS) - firstSegment + 1;
  const size_t stride = entryBytes();
  if (!heads.reserveZeros((count + 1) * sizeof(size_t)) ||
      !cursors.reserve(count * sizeof(ie_cursor)) ||
      !entries.reserve((tape.size() + count) * stride))
    return false;
  segments = count;

  auto *head = heads.data<size_t>();
  for (const uint32_t element : tape)
    ++head[(element >> IE_SEGMENT_BITS) - firstSegment + 1];
  for (size_t i = 1; i <= count; ++i) {
    head[i] = head[i - 1] + (head[i] + 1) * stride;
    std::memcpy(entries.data() + head[i] - stride, &sentinel, sizeof sentinel);
  }

  ie_cursor *cursor = rewind();
  for (const uint32_t element : tape) {
    const char *&entry = cursor[element >> IE_SEGMENT_BITS].entry;
    const auto offset = uint16_t(element % segmentElements);
    __builtin_prefetch(entry + IE_STREAM_LOOKAHEAD, 1, 2);
    std::memcpy(const_cast<char *>(entry), &offset, sizeof offset);
    entry += stride;
  }
  return true;
}

void Stream::release() {
  segments = 0;
  for (Buffer *buffer : {&entries, &heads, &cursors})
    buffer->release();
}

ie_cursor *Stream::rewind() {
  for (size_t i = 0; i < segments; ++i)
    cursors.data<ie_cursor>()[i].entry =
        entries.data() + heads.data<size_t>()[i];
  return memoryAt<ie_cursor>(addressOf(cursors.data()) -
                             firstSegment * sizeof(ie_cursor));
}

template <class Bits>
void Stream::refreshSegment(size_t segment, uintptr_t origin, Range wanted) {
  constexpr size_t stride = sizeof(uint16_t) + sizeof(Bits), batch = 6;
  constexpr size_t segmentBytes = segmentElements * sizeof(Bits);
  const size_t first = (firstSegment + segment) << IE_SEGMENT_BITS;
  const uintptr_t source = origin + first * sizeof(Bits);
  char *entry = const_cast<char *>(cursors.data<ie_cursor>()[segment].entry);
  const char *end = entries.data() + heads.data<size_t>()[segment + 1] - stride;
  const auto copy = [source](char *to) {
    std::memcpy(to + sizeof(uint16_t),
                memoryAt(source + offsetAt(to) * sizeof(Bits)), sizeof(Bits));
  };

  if (wanted.size() == segmentElements) {
    // Fetches the next segment while this one is read.
    for (size_t ahead = 0; size_t(end - entry) >= batch * stride;
         ahead += cacheLine) {
      if (ahead < segmentBytes)
        __builtin_prefetch(memoryAt(source + segmentBytes + ahead), 0, 2);
      __builtin_prefetch(entry + 2048, 1, 2);
      for (size_t i = 0; i < batch; ++i, entry += stride)
        copy(entry);
    }
  }
  for (; entry != end; entry += stride)
    if (wanted.contains(first + offsetAt(entry)))
      copy(entry);
}

void Stream::refresh(uintptr_t origin, Range wanted, Range fresh) {
  for (size_t segment = 0; segment < segments; ++segment) {
    const size_t first = (firstSegment + segment) << IE_SEGMENT_BITS;
    const Range part = wanted.within({first, first + segmentElements});
    if (part.size() > part.within(fresh).size())
      withBits(elementBytes, [&](auto bits) {
        refreshSegment<decltype(bits)>(segment, origin, part);
      });
  }
}

bool Stream::skip(size_t element) {
  const size_t segment = (element >> IE_SEGMENT_BITS) - firstSegment;
  if (segment >= segments)
    return false;
  // Looking a little ahead gets a queue back in step after an index changed.
  constexpr int reach = 4;
  const char *&cursor = cursors.data<ie_cursor>()[segment].entry;
  const char *entry = cursor;
  for (int i = 0; i < reach && offsetAt(entry) != sentinel; ++i) {
    const bool isDue = offsetAt(entry) == element % segmentElements;
    entry += entryBytes();
    if (isDue) {
      cursor = entry;
      return true;
    }
  }
  return false;
}

} // namespace ie

#include "gather/Source.h"

namespace ie {
bool Stream::build(const Tape &tape, size_t bytes) {
  elementBytes = bytes;
  firstSegment = tape.elements().begin >> IE_SEGMENT_BITS;
  const size_t count =
      ((tape.elements().end - 1) >> IE_SEGMENT_BITS) - firstSegment + 1;
  const size_t stride = entryBytes();
  // Inline code reads the offset at the end of a queue, and then ignores it.
  if (!heads.reserveZeros((count + 1) * sizeof(size_t)) ||
      !cursors.reserve(count * sizeof(ie_cursor)) ||
      !entries.reserve(tape.size() * stride + sizeof(ie_offset)))
    return false;
  segments = count;

  auto *head = heads.data<size_t>();
  for (const uint32_t element : tape)
    ++head[(element >> IE_SEGMENT_BITS) - firstSegment + 1];
  for (size_t i = 1; i <= count; ++i)
    head[i] = head[i - 1] + head[i] * stride;

  ie_cursor *cursor = rewind();
  for (const uint32_t element : tape) {
    char *&entry = cursor[element >> IE_SEGMENT_BITS].ie_entry;
    char *const filled = std::exchange(entry, entry + stride);
    const auto offset = ie_offset(element);
    __builtin_prefetch(filled + IE_QUEUE_LOOKAHEAD, 1, 3);
    std::memcpy(filled, &offset, sizeof offset);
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
    cursors.data<ie_cursor>()[i] = {entries.data() + heads.data<size_t>()[i],
                                    entries.data() +
                                        heads.data<size_t>()[i + 1]};
  return memoryAt<ie_cursor>(addressOf(cursors.data()) -
                             firstSegment * sizeof(ie_cursor));
}

template <class Bits>
void Stream::refreshSegment(size_t segment, uintptr_t origin, Range wanted) {
  const size_t first = (firstSegment + segment) << IE_SEGMENT_BITS;
  const uintptr_t source = origin + first * sizeof(Bits);
  const ie_cursor queue = cursors.data<ie_cursor>()[segment];
  const auto copy = [source](char *entry) {
    std::memcpy(entry + sizeof(ie_offset),
                memoryAt(source + unaligned<ie_offset>(entry) * sizeof(Bits)),
                sizeof(Bits));
  };
  if (wanted.size() < segmentElements)
    return forEachEntry<sizeof(Bits)>(queue, [&](char *entry) {
      if (wanted.contains(first + unaligned<ie_offset>(entry)))
        copy(entry);
    });
  constexpr size_t segmentBytes = segmentElements * sizeof(Bits);
  if (size_t(queue.ie_end - queue.ie_entry) / entryBytes() >
      segmentBytes / cacheLine)
    warm({source, source + segmentBytes});
  forEachEntry<sizeof(Bits)>(queue, copy);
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
  ie_cursor &cursor = cursors.data<ie_cursor>()[segment];
  char *entry = cursor.ie_entry;
  for (int i = 0; i < reach && entry != cursor.ie_end; ++i) {
    const bool isDue = unaligned<ie_offset>(entry) == ie_offset(element);
    entry += entryBytes();
    if (isDue) {
      cursor.ie_entry = entry;
      return true;
    }
  }
  return false;
}

constexpr Copier copier = {
    [](const SourcePlan &plan) { return plan.stream.isBuilt(); },
    [](SourcePlan &plan) {
      return plan.stream.build(plan.tape, plan.elementBytes);
    },
    [](SourcePlan &plan, ie_source &source) {
      source.ie_cursors = plan.stream.rewind();
    },
    [](SourcePlan &plan, uintptr_t origin, Range wanted, Range fresh) {
      plan.stream.refresh(origin, wanted, fresh);
    },
    [](SourcePlan &plan) { plan.stream.release(); }};

extern const GatherRow rowOfStream = {
    {"stream", mayCopySources, Row::SpendsPlan},
    [](const GatherSurvey &survey) {
      return survey.mayCopy ? Promise::Best : Promise::None;
    },
    true,
    &copier};

} // namespace ie

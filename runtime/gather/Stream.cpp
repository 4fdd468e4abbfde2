#include "gather/Source.h"

namespace ie {

ie_cursor Stream::Piece::queueOf(size_t segment) const {
  if (!segments.contains(segment))
    return {entries.data(), entries.data()};
  const size_t *head = heads.data<size_t>() + (segment - segments.begin);
  return {entries.data() + head[0], entries.data() + head[1]};
}

bool Stream::append(const Tape &tape, size_t bytes) {
  // Each piece is a good part of all before it, so these outlast any memory.
  constexpr size_t mostPieces = 255;
  const size_t added = size_t(tape.end() - tape.begin());
  if (!added)
    return true;
  if (pieceCount == mostPieces || !pieces.reuse(mostPieces))
    return false;
  elementBytes = bytes;
  Piece &piece = pieces[pieceCount];
  const size_t first = tape.elements().begin >> IE_SEGMENT_BITS;
  piece.segments = {first, ((tape.elements().end - 1) >> IE_SEGMENT_BITS) + 1};
  const size_t count = piece.segments.size(), stride = entryBytes();
  // Inline code reads the offset at the end of a queue, and then ignores it.
  if (!piece.heads.reserveZeros((count + 2) * sizeof(size_t)) ||
      !piece.entries.reserve(added * stride + sizeof(ie_offset)))
    return false;

  // Each head starts as the one before it, and ends in its place.
  size_t *const head = piece.heads.data<size_t>() + 1;
  for (const uint32_t element : tape)
    ++head[(element >> IE_SEGMENT_BITS) - first + 1];
  for (size_t i = 1; i <= count; ++i)
    head[i] = head[i - 1] + head[i] * stride;
  char *const entries = piece.entries.data();
  for (const uint32_t element : tape) {
    size_t &next = head[(element >> IE_SEGMENT_BITS) - first];
    char *const filled = entries + std::exchange(next, next + stride);
    const auto offset = ie_offset(element);
    __builtin_prefetch(filled + IE_QUEUE_LOOKAHEAD, 1, 3);
    std::memcpy(filled, &offset, sizeof offset);
  }
  ++pieceCount;
  loads += added;
  return true;
}

void Stream::release() {
  pieces.clear();
  pieceCount = loads = 0;
  cursors.release();
  places.release();
}

ie_cursor *Stream::rewind() {
  segments = pieces[pieceCount - 1].segments;
  if (!cursors.reserve(segments.size() * sizeof(ie_cursor)) ||
      !places.reserve(segments.size()))
    return nullptr;
  std::memset(places.data(), 0, segments.size());
  for (size_t i = 0; i < segments.size(); ++i)
    cursors.data<ie_cursor>()[i] = pieces[0].queueOf(segments.begin + i);
  return memoryAt<ie_cursor>(addressOf(cursors.data()) -
                             segments.begin * sizeof(ie_cursor));
}

template <class Bits>
void Stream::refreshSegment(size_t segment, uintptr_t origin, Range wanted) {
  const size_t first = segment << IE_SEGMENT_BITS;
  const uintptr_t source = origin + first * sizeof(Bits);
  const auto forEachQueue = [&](auto visit) {
    visit(cursors.data<ie_cursor>()[segment - segments.begin]);
    for (size_t piece = places.data<uint8_t>()[segment - segments.begin] + 1U;
         piece < pieceCount; ++piece)
      visit(pieces[piece].queueOf(segment));
  };
  const auto copy = [source](char *entry) {
    std::memcpy(entry + sizeof(ie_offset),
                memoryAt(source + unaligned<ie_offset>(entry) * sizeof(Bits)),
                sizeof(Bits));
  };
  if (wanted.size() < segmentElements)
    return forEachQueue([&](ie_cursor queue) {
      forEachEntry<sizeof(Bits)>(queue, [&](char *entry) {
        if (wanted.contains(first + unaligned<ie_offset>(entry)))
          copy(entry);
      });
    });
  constexpr size_t segmentBytes = segmentElements * sizeof(Bits);
  size_t queuedBytes = 0;
  forEachQueue([&](ie_cursor queue) {
    queuedBytes += size_t(queue.ie_end - queue.ie_entry);
  });
  if (queuedBytes / entryBytes() > segmentBytes / cacheLine)
    warm({source, source + segmentBytes});
  forEachQueue(
      [&](ie_cursor queue) { forEachEntry<sizeof(Bits)>(queue, copy); });
}

void Stream::refresh(uintptr_t origin, Range wanted, Range fresh) {
  for (size_t segment = segments.begin; segment < segments.end; ++segment) {
    const size_t first = segment << IE_SEGMENT_BITS;
    const Range part = wanted.within({first, first + segmentElements});
    if (part.size() > part.within(fresh).size())
      withBits(elementBytes, [&](auto bits) {
        refreshSegment<decltype(bits)>(segment, origin, part);
      });
  }
}

bool Stream::skip(size_t element) {
  const size_t segment = element >> IE_SEGMENT_BITS;
  if (!segments.contains(segment))
    return false;
  ie_cursor &cursor = cursors.data<ie_cursor>()[segment - segments.begin];
  for (uint8_t &place = places.data<uint8_t>()[segment - segments.begin];
       cursor.ie_entry == cursor.ie_end && place + 1U < pieceCount;)
    cursor = pieces[++place].queueOf(segment);
  // Looking a little ahead gets a queue back in step after an index changed.
  constexpr int reach = 4;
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
    [](const SourcePlan &plan) {
      return plan.stream.size() && plan.stream.size() == plan.tape.size();
    },
    [](SourcePlan &plan) {
      return plan.stream.append(plan.tape, plan.elementBytes);
    },
    [](SourcePlan &plan, ie_source &source) {
      return (source.ie_cursors = plan.stream.rewind()) != nullptr;
    },
    [](SourcePlan &plan, uintptr_t origin, Range wanted, Range fresh) {
      plan.stream.refresh(origin, wanted, fresh);
    },
    [](SourcePlan &plan) { plan.stream.release(); },
    entryBytesFor};

extern const GatherRow rowOfStream = {
    {"stream", mayCopySources, Row::SpendsPlan | Row::Grows, "replica"},
    [](const GatherSurvey &survey) {
      return survey.mayCopy ? Promise::Best : Promise::None;
    },
    true,
    &copier};

} // namespace ie

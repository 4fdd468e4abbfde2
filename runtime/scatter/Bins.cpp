#include "scatter/Bins.h"
#include <cstring>

namespace ie {

bool Bins::open(Range range, const Algebra &newAlgebra, uint64_t updates,
                double deadline) {
  algebra = &newAlgebra;
  chunkBytes = entriesPerChunk * entryBytesFor(algebra->size);
  const Range segments = range.widenedTo(segmentBytes());
  const size_t bins = segments.size() / segmentBytes();
  // Threads do not always get the share that was planned.
  chunkCount = (updates + updates / 8) / entriesPerChunk + bins;
  if (!bins || !cursors.reserve(bins * sizeof(ie_cursor)) ||
      !successors.reserve(chunkCount * sizeof(size_t)) ||
      !chunks.reserve(chunkCount * chunkBytes))
    return false;
  // Faulting the pages in now keeps that cost out of the strategy's timing.
  wantedBytes = chunkCount * chunkBytes;
  if (touched < wantedBytes)
    touched = touchUntil(deadline, touched, wantedBytes, true,
                         [&](size_t from, size_t count) {
                           for (size_t at = from; at < from + count; at += 4096)
                             chunks.data()[at] = 0;
                         });
  chunkCount = std::clamp(touched / chunkBytes, bins, chunkCount);
  std::memset(successors.data(), 0, chunkCount * sizeof(size_t));
  for (chunksUsed = 0; chunksUsed < bins; ++chunksUsed)
    moveCursor(chunksUsed, chunksUsed);
  covered = segments;
  return true;
}

void Bins::release() {
  close();
  touched = 0;
  for (Buffer *buffer : {&cursors, &chunks, &successors})
    buffer->release();
}

ie_cursor *Bins::cursorsByAddress() const {
  return memoryAt<ie_cursor>(addressOf(cursors.data()) - covered.begin /
                                                             segmentBytes() *
                                                             sizeof(ie_cursor));
}

void Bins::moveCursor(size_t bin, size_t chunk) {
  cursors.data<ie_cursor>()[bin] = {chunkAt(chunk), chunkAt(chunk + 1)};
}

void *Bins::append(uintptr_t at) {
  const size_t bin = binOf(at);
  ie_cursor &cursor = cursors.data<ie_cursor>()[bin];
  if (cursor.ie_entry == cursor.ie_end) {
    const size_t full = size_t(cursor.ie_end - chunks.data()) / chunkBytes - 1;
    size_t &next = successors.data<size_t>()[full];
    if (!next && chunksUsed < chunkCount)
      next = chunksUsed++;
    overflowed |= !next;
    if (next)
      moveCursor(bin, next);
    else // No thread updates in place beside bins, so atomics are right.
      applyBin(bin, /*atomically=*/true);
  }
  return ie_appendToBin(&cursor, at, algebra->size, &algebra->identity);
}

void Bins::apply(Range part, bool atomically) {
  part = part.within(covered);
  if (!part.empty())
    for (size_t bin = binOf(part.begin); bin <= binOf(part.end - 1); ++bin)
      applyBin(bin, atomically);
}

void Bins::applyBin(size_t bin, bool atomically) {
  char *segment = memoryAt(covered.begin + bin * segmentBytes());
  const ie_cursor cursor = cursors.data<ie_cursor>()[bin];
  const auto applyEntries =
      atomically ? algebra->applyBinnedAtomically : algebra->applyBinned;
  size_t chunk = bin;
  for (; chunkAt(chunk + 1) != cursor.ie_end;
       chunk = successors.data<size_t>()[chunk])
    applyEntries(segment, {chunkAt(chunk), chunkAt(chunk + 1)});
  applyEntries(segment, {chunkAt(chunk), cursor.ie_entry});
  moveCursor(bin, bin);
}

} // namespace ie

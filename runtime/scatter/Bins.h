// Updates sorted by segment of the target, to be applied segment by segment.
#pragma once

#include "Queue.h"
#include "scatter/Algebra.h"

namespace ie {

/// A segment starts at a multiple of its size. Its bin is a chain of chunks,
/// which inline code fills through a cursor.
class Bins {
public:
  static constexpr size_t largestSegmentBytes =
      sizeof(uint64_t) * segmentElements;

  /// Empties the bins and lays them over `range`, with room for `updates`, or
  /// for as many as can be faulted in before `deadline`.
  [[nodiscard]] bool open(Range range, const Algebra &algebra, uint64_t updates,
                          double deadline);
  void close() {
    covered = {};
    overflowed = false;
  }
  void release();
  /// True if they had all the room that was asked for.
  bool isWhole() const { return touched && touched >= wantedBytes; }
  /// True if this execution had more updates than room.
  bool hasOverflowed() const { return overflowed; }
  Range range() const { return covered; }

  /// As `ie_target::bins` wants them.
  ie_cursor *cursorsByAddress() const;
  /// A slot for an update of `at`, which must be in range().
  void *append(uintptr_t at);
  /// Applies and empties the bins that `part` overlaps.
  void apply(Range part, bool atomically);

private:
  /// No power of two, or the cursors would crowd into a few sets of the cache.
  static constexpr size_t entriesPerChunk = 2000;

  size_t segmentBytes() const { return algebra->size * segmentElements; }
  size_t binOf(uintptr_t at) const {
    return (at - covered.begin) / segmentBytes();
  }
  char *chunkAt(size_t chunk) const {
    return chunks.data() + chunk * chunkBytes;
  }
  void moveCursor(size_t bin, size_t chunk);
  void applyBin(size_t bin, bool atomically);

  const Algebra *algebra = nullptr;
  Range covered;
  Buffer cursors, chunks;
  /// The chunk that follows each in its chain, or 0. Bin n starts at chunk n.
  Buffer successors;
  size_t chunkBytes = 0, chunkCount = 0, chunksUsed = 0;
  bool overflowed = false;
  size_t touched = 0, wantedBytes = 0;
};

} // namespace ie

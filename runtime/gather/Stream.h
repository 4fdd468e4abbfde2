// A gather in two phases. The first copies the wanted values segment by
// segment, so its random reads stay in the cache. The loop then takes each
// value from its segment's queue, which it reads in sequence.
#pragma once

#include "Queue.h"
#include "gather/Tape.h"

namespace ie {

class Stream {
public:
  /// Adds the loads that are on the tape, after those of earlier calls.
  [[nodiscard]] bool append(const Tape &tape, size_t elementBytes);
  size_t size() const { return loads; }
  void release();

  /// Puts each cursor at the head of its queue, and gives the array of them,
  /// to be indexed by segment number. Null if there is no memory.
  ie_cursor *rewind();
  /// Copies the elements in `wanted`; those in `fresh` may be skipped.
  void refresh(uintptr_t origin, Range wanted, Range fresh);
  /// Passes the entry for a load that was made directly. False if none is due.
  bool skip(size_t element);

private:
  /// The queues of the loads that one call added. They never move.
  struct Piece {
    ie_cursor queueOf(size_t segment) const;
    Buffer entries, heads;
    Range segments;
  };

  template <class Bits>
  void refreshSegment(size_t segment, uintptr_t origin, Range wanted);
  size_t entryBytes() const { return entryBytesFor(elementBytes); }

  Array<Piece> pieces;
  size_t pieceCount = 0, loads = 0, elementBytes = 0;
  /// As of the last rewind: each segment's cursor, and the piece that it is in.
  Range segments;
  Buffer cursors, places;
};

} // namespace ie

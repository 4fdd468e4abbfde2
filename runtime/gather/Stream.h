// A gather in two phases. The first copies the wanted values segment by
// segment, so its random reads stay in the cache. The loop then takes each
// value from its segment's queue, which it reads in sequence.
#pragma once

#include "Queue.h"
#include "gather/Tape.h"

namespace ie {

class Stream {
public:
  [[nodiscard]] bool build(const Tape &tape, size_t elementBytes);
  bool isBuilt() const { return segments; }
  void release();

  /// Puts each cursor at the head of its queue, and gives the array of them,
  /// to be indexed by segment number.
  ie_cursor *rewind();
  /// Copies the elements in `wanted`; those in `fresh` may be skipped.
  void refresh(uintptr_t origin, Range wanted, Range fresh);
  /// Passes the entry for a load that was made directly. False if none is due.
  bool skip(size_t element);

private:
  template <class Bits>
  void refreshSegment(size_t segment, uintptr_t origin, Range wanted);
  size_t entryBytes() const { return entryBytesFor(elementBytes); }

  Buffer entries, heads, cursors;
  size_t elementBytes = 0, firstSegment = 0, segments = 0;
};

} // namespace ie

// A compact copy of the elements that a tape names, the most used ones first.
#pragma once

#include "gather/Tape.h"

namespace ie {

class Replica {
public:
  [[nodiscard]] bool build(const Tape &tape, size_t elementBytes);
  bool isBuilt() const { return memberCount; }
  void release();

  /// Copies the members among `elements`.
  void refresh(uintptr_t origin, Range elements);
  /// The slot of each load on the tape.
  const uint32_t *slots() const { return slotOfLoad.data<uint32_t>(); }
  const char *values() const { return copies.data(); }

private:
  struct Member {
    uint32_t element, slot;
  };

  Buffer slotOfLoad, copies;
  Buffer members; ///< In the source's order, so a refresh reads it in sequence.
  size_t elementBytes = 0, memberCount = 0;
};

} // namespace ie

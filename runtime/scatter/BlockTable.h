// The blocks that one thread updated outside its window, in one execution.
#pragma once

#include "scatter/Claims.h"

namespace ie {

struct Block {
  uintptr_t number; ///< Its address over blockBytes; 0 marks a free entry.
  /// The block itself, a private copy, or null if updates to it are atomic.
  char *storage;
  uint64_t updates;

  Range range() const {
    return {number << blockBits, (number + 1) << blockBits};
  }
  bool isPrivate() const {
    return storage && addressOf(storage) != range().begin;
  }
};

class BlockTable {
public:
  Block *find(uintptr_t number) const {
    if (!capacity)
      return nullptr;
    Block *entry = entryFor(number);
    return entry->number ? entry : nullptr;
  }
  /// Null if there is no memory. Moves the other entries.
  Block *insert(uintptr_t number);
  /// Memory for one private copy, or null.
  char *allocateCopy();
  /// The new memory that the next one will touch: a huge page, now and then.
  size_t bytesOfNextCopy() const;
  size_t size() const { return count; }
  size_t copies() const { return copyCount; }

  /// Forgets the blocks, and keeps only as much memory as they needed.
  void clear();
  void release();

  template <class Visit> void forEach(Visit visit) const {
    for (size_t i = 0; count && i < capacity; ++i)
      if (entries.data<Block>()[i].number)
        visit(entries.data<Block>()[i]);
  }

private:
  /// The first probe is the number itself, so one array never collides. Later
  /// ones leap, so two arrays do not pile up.
  Block *entryFor(uintptr_t number) const {
    auto *table = entries.data<Block>();
    size_t at = number & (capacity - 1);
    while (table[at].number != number && table[at].number)
      at = (at + ((number * 0x9e3779b97f4a7c15U >> 32) | 1)) & (capacity - 1);
    return table + at;
  }

  Buffer entries;
  size_t capacity = 0, count = 0;
  /// Copies never move. Each pool is twice the size of the one before.
  Buffer pools[24];
  size_t pool = 0, poolUsed = 0, copyCount = 0, touchedCopies = 0;
};

} // namespace ie

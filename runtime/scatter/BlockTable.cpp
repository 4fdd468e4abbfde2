#include "scatter/BlockTable.h"
#include <cstring>
#include <iterator>

namespace ie {

Block *BlockTable::insert(uintptr_t number) {
  if (2 * count >= capacity) {
    BlockTable larger;
    larger.capacity = std::max<size_t>(16, 2 * capacity);
    if (!larger.entries.reserveZeros(larger.capacity * sizeof(Block)))
      return nullptr;
    forEach(
        [&](const Block &block) { *larger.entryFor(block.number) = block; });
    entries.swap(larger.entries);
    capacity = larger.capacity;
  }
  ++count;
  return &(*entryFor(number) = {number, nullptr, 0});
}

char *BlockTable::allocateCopy() {
  if (poolUsed && poolUsed == pools[pool].size()) {
    if (pool + 1 == std::size(pools))
      return nullptr;
    ++pool;
    poolUsed = 0;
  }
  if (!pools[pool].reserve(2 * blockBytes << pool))
    return nullptr;
  touchedCopies = std::max(touchedCopies, ++copyCount);
  return pools[pool].data() + std::exchange(poolUsed, poolUsed + blockBytes);
}

size_t BlockTable::bytesOfNextCopy() const {
  const bool isFull = poolUsed == pools[pool].size();
  if (copyCount < touchedCopies)
    return 0;
  return (2 * blockBytes << (pool + isFull)) >= hugePage &&
                 (isFull || poolUsed % hugePage == 0)
             ? hugePage
             : blockBytes;
}

void BlockTable::clear() {
  if (capacity > 16 && capacity > 8 * count)
    return release();
  if (count)
    std::memset(entries.data(), 0, capacity * sizeof(Block));
  count = pool = poolUsed = copyCount = 0;
}

void BlockTable::release() {
  entries.release();
  for (Buffer &each : pools)
    each.release();
  capacity = count = pool = poolUsed = copyCount = touchedCopies = 0;
}

} // namespace ie

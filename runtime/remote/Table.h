// Records by key, which are added and only ever removed all at once.
#pragma once

#include "Memory.h"

namespace ie::remote {

/// `Record` is trivial, and has a `uint64_t key`. Adding one may move them all.
template <class Record> class Table {
public:
  Record *find(uint64_t key) const {
    const uint32_t number = places ? placeOf(key) : 0;
    return number ? &(*this)[number] : nullptr;
  }

  /// Null if there is no memory.
  Record *findOrAdd(uint64_t key) {
    if (Record *known = find(key))
      return known;
    if (2 * count == places && !grow())
      return nullptr;
    placeOf(key) = ++count;
    Record *added = new (&(*this)[count]) Record();
    added->key = key;
    return added;
  }

  /// Records are numbered from 1, so that 0 can end a list.
  Record &operator[](uint32_t number) const {
    return records.data<Record>()[number - 1];
  }
  uint32_t numberOf(const Record &record) const {
    return uint32_t(&record - records.data<Record>()) + 1;
  }
  uint32_t size() const { return count; }

  void clear() {
    records.release();
    index.release();
    count = places = 0;
  }

private:
  uint32_t &placeOf(uint64_t key) const {
    auto *const numbers = index.data<uint32_t>();
    for (uint64_t at = (key ^ key >> 31) * 0x9e3779b97f4a7c15 >> 32;; ++at)
      if (uint32_t &number = numbers[at & (places - 1)];
          !number || (*this)[number].key == key)
        return number;
  }

  bool grow() {
    const uint32_t wanted = std::max(2 * places, 16U);
    Buffer larger;
    if (wanted > 1U << 30 || !larger.reserveZeros(wanted * sizeof(uint32_t)) ||
        !records.reserve(wanted / 2 * sizeof(Record)))
      return false;
    index.swap(larger);
    places = wanted;
    for (uint32_t number = 1; number <= count; ++number)
      placeOf((*this)[number].key) = number;
    return true;
  }

  Buffer records, index;
  uint32_t count = 0, places = 0;
};

} // namespace ie::remote

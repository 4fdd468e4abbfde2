// The addresses in one array that the running iterations use, and their rows.
#pragma once

#include "order/Route.h"

namespace ie {

/// The distinct rows of one iteration, in the order of their first use.
struct RowList {
  /// A survey looks further than a plan, to tell a mesh from a graph.
  static constexpr unsigned capacity = 4 * mostRowsTraced;

  const uintptr_t *begin() const { return rows; }
  const uintptr_t *end() const { return rows + count; }

  unsigned count = 0;
  uintptr_t rows[capacity];
};

class Trace {
public:
  static constexpr size_t capacity = 256;

  void start(uintptr_t newBase, size_t newRowBytes) {
    base = newBase;
    rowBytes = newRowBytes;
  }
  void clear() { count = 0; }

  void note(uintptr_t at) {
    if (count < capacity)
      addresses[count++] = at;
  }
  size_t size() const { return count; }

  /// The first `most` rows of those entries.
  RowList rowsIn(Range entries, unsigned most) const {
    RowList list;
    uintptr_t last = -rowBytes;
    for (size_t i = entries.begin; i < entries.end && list.count < most; ++i) {
      if (addresses[i] - last < rowBytes)
        continue;
      const uintptr_t row = (addresses[i] - base) / rowBytes;
      last = addressOf(row);
      if (std::find(list.begin(), list.end(), row) == list.end())
        list.rows[list.count++] = row;
    }
    return list;
  }
  uintptr_t addressOf(uintptr_t row) const { return base + row * rowBytes; }

private:
  uintptr_t addresses[capacity] = {};
  uintptr_t base = 0;
  size_t rowBytes = 1, count = 0;
};

} // namespace ie

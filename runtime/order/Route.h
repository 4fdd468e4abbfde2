// The plan of `reorder`: which iteration runs at each position, and which rows
// to fetch ahead. Any permutation is a right one, and fetching changes nothing.
#pragma once

#include "Memory.h"
#include <ie/order.h>

namespace ie {

/// Positions run in batches, and each batch fetches for a later one.
constexpr long batchSize = 4, batchesAhead = 6;
/// Of the traced array. An iteration's further rows are left out.
constexpr unsigned mostRowsTraced = 8;
constexpr uint32_t noRow = 0;

enum class Method : uint8_t {
  None,
  Sort,    ///< By first row, where an iteration's rows lie close together.
  Cluster, ///< By regions that grow over shared rows, where they do not.
  Fetch,   ///< The order stays, and only the rows are fetched ahead.
};

/// What a sample of the iterations, in their written order, suggests.
struct Prospect {
  Method method = Method::None;
  bool isLongShot = false; ///< The usual executors may well be as good.
  bool mayFetch = false;   ///< Should the method lose.
  unsigned rowsPerIteration = 1;
  /// If all make equally many accesses, so many can be traced at a time.
  unsigned iterationsInTrace = 1;
  /// Those that the counter subscripts; then 0.
  uintptr_t ownArrays[IE_MOST_SHOWN] = {};
  /// A row's number is its index in the array, less this.
  uintptr_t rowBias = 0;
};

struct Route {
  /// On average: with the permutation and the marks, 15 bytes an iteration.
  static constexpr size_t rowsPerBatch = 10;
  static constexpr size_t mostRowsInBatch = batchSize * mostRowsTraced;

  void release() {
    for (Buffer *buffer : {&iterations, &rows, &marks})
      buffer->release();
  }

  Buffer iterations; ///< By position; empty if the order is as written.
  Buffer rows;       ///< Those that have probably left the cache, as they come.
  Buffer marks;      ///< Where each batch's rows start.
};

/// Tells whether a row was met lately, as a core's cache would.
class RecentRows {
public:
  bool isNew(uint32_t row) {
    return std::exchange(rows[row * 0x9e3779b1U >> (32 - bits)], row) != row;
  }

private:
  static constexpr unsigned bits = 12;
  uint32_t rows[1U << bits] = {};
};

} // namespace ie

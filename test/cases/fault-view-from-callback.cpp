// The library reads a view that a callback gave it.
// Flags: -std=c++20
#include "case.h"
#include <algorithm>
#include <functional>
#include <span>

enum { N = 20000, ROWS = N / 4 };
static int idx[N];
static long y[N], top[ROWS];
static std::span<long> rows[ROWS];

int main() {
  fillIndex(idx, N, 4, 1);
  for (long row = 0; row < ROWS; ++row)
    rows[row] = {y + 4 * row, 4};
  const auto rowOf = [](int row) { return rows[row]; };
  for (int step = 0; step < 8; ++step) {
// ie: may-alias
#pragma omp parallel for
    for (int row = 0; row < ROWS; ++row) {
#pragma omp atomic
      y[4 * row + idx[row]] += row;
      top[row] += std::ranges::max(std::invoke(rowOf, row));
    }
// ie: may-alias
#pragma omp parallel for
    for (int row = 0; row < ROWS; ++row) {
#pragma omp atomic
      y[4 * row + idx[row]] += row;
      top[row] += std::ranges::max(std::span{rows[row]});
    }
  }
  CHECKSUM(top, ROWS);
}

// RUN: %check %s %t

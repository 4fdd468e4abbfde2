// A statement between collapsed loops is no part of their body.
// Compiler: clang
#include "case.h"

enum { ROWS = 80, COLUMNS = 50, M = 100 };

int main(void) {
  static int idx[ROWS * COLUMNS];
  static long y[M], seen[ROWS * COLUMNS];
  fillIndex(idx, ROWS * COLUMNS, M, 1);
  for (int step = 0; step < 6; ++step) {
    // ie: unsupported-clause
#pragma omp parallel for collapse(2) num_threads(1)
    for (int i = 0; i < ROWS; ++i) {
      const long before = y[0];
      for (int j = 0; j < COLUMNS; ++j) {
        seen[i * COLUMNS + j] += before;
#pragma omp atomic
        y[idx[i * COLUMNS + j]] += 1;
      }
    }
  }
  CHECKSUM(seen, ROWS * COLUMNS);
  return 0;
}

// RUN: %check %s %t

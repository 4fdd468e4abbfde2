// Each iteration hands its row to a task, which any thread may run later.
#include "case.h"

enum { Rows = 400, Width = 2000, M = 4000000 };

int main(void) {
  static int col[Rows * Width];
  static double x[M], y[Rows];
  fillIndex(col, Rows * Width, M, 1);
  fillValues(x, M, 2);
  for (int step = 0; step < 16; ++step) {
    // ie: unknown-construct
#pragma omp parallel for
    for (int i = 0; i < Rows; ++i) {
#pragma omp task
      for (int j = i * Width; j < (i + 1) * Width; ++j)
        y[i] += x[col[j]];
    }
  }
  CHECKSUM(y, Rows);
  return 0;
}

// RUN: %check %s %t

// The same loop over the same arrays makes ever more updates, so its bins and
// buffers overflow.
#include "case.h"

enum { N = 2000, CELLS = 200000 };
static float counts[CELLS];
static int cell[N];

int main(void) {
  fillIndex(cell, N, CELLS - 200, 1);
  for (int step = 0; step < 9; ++step) {
    const int length = step % 3 == 2 ? 20 * step : 1;
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      for (int k = 0; k < length; k += 2) {
#pragma omp atomic
        counts[cell[(i + k) % N] + k] += 1;
      }
  }
  CHECKSUM(counts, CELLS);
}

// RUN: %check %s %t

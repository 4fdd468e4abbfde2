// A `using` in a row's loop changes which array the update names.
#include "case.h"

enum { N = 5000, M = 512, WIDTH = 8 };
static int idx[N];
namespace fine {
long y[M * WIDTH];
}
static long y[M * WIDTH];

int main() {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      for (int k = 0; k < WIDTH; ++k) {
        using fine::y;
#pragma omp atomic
        y[idx[i] * WIDTH + k] += i + k;
      }
  }
  CHECKSUM(y, M * WIDTH);
  CHECKSUM(fine::y, M * WIDTH);
}

// RUN: %check %s %t

// A row's operands are checked once for the row. On odd steps one of them is the
// iteration's own row of the target, which it has just updated.
#include "case.h"

enum { N = 1500, Width = 6 };

static void spread(long *y, const long *in, const unsigned *own,
                   const unsigned *idx, unsigned width) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    long *const mine = y + own[i] * width, *const shared = y + idx[i] * width;
    const unsigned from = own[i];
    for (unsigned k = 0; k < width; ++k) {
#pragma omp atomic
      mine[k] += i + k;
    }
    for (unsigned k = 0; k < width; ++k) {
#pragma omp atomic
      shared[k] += in[from * width + k] % 7;
    }
  }
}

int main(void) {
  static long y[2 * N * Width], other[2 * N * Width];
  static unsigned own[N], idx[N];
  unsigned seed = 1;
  for (unsigned i = 0; i < N; ++i) {
    own[i] = 2 * (i * 7 % N) + 1;
    idx[i] = 2 * (unsigned)nextRandom(&seed, N);
    other[own[i] * Width] = i;
  }
  for (int step = 0; step < 8; ++step) {
    spread(y, step % 2 ? y : other, own, idx, Width);
    CHECKSUM(y, 2 * N * Width);
  }
  return 0;
}

// RUN: %check %s %t

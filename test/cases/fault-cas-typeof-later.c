// A declaration after the retry loop takes its type from the loop's variable.
#include "case.h"

enum { N = 20000, M = 1024 };
static int idx[N];
static long y[M], out[N];

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: synchronises
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      long old = __atomic_load_n(&y[idx[i]], __ATOMIC_RELAXED);
      while (!__atomic_compare_exchange_n(&y[idx[i]], &old, old + i, 1,
                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      }
      __typeof__(old) square = i;
      out[i] += square * square;
    }
  }
  CHECKSUM(y, M);
  CHECKSUM(out, N);
  return 0;
}

// RUN: %check %s %t

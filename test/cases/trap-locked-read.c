// A read under `critical` is of the target in late calls, and must then see the
// updates of every thread: each element yields 0 + 1 + 2 + ... in any order.
#include "case.h"

enum { N = 4000, M = 300 };

static long count(long *y, const long *x, const int *idx) {
  long seen = 0;
  // ie: scatter
#pragma omp parallel for reduction(+ : seen)
  for (int i = 0; i < N; ++i) {
    const int j = idx[i];
#pragma omp critical
    {
      seen += x[j];
      y[j] += 1;
    }
  }
  return seen;
}

int main(void) {
  static int idx[N];
  static long y[M], other[M];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 10; ++step)
    printf("%ld\n", count(y, step < 5 ? other : y, idx));
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

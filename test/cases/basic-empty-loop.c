// Some executions have no iterations and null arrays, or fewer iterations than
// threads. Set-up code that reads idx[0] or divides by the count crashes.
#include "case.h"

enum { N = 3000, M = 400 };

static void count(int *y, const int *idx, int n) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
#pragma omp atomic
    y[idx[i]] += 1 + i % 3;
  }
}

int main(void) {
  static const int sizes[12] = {0, N, N, N, N, 0, 1, -4, 2, N, N, N};
  static int idx[N], y[M];
  fillIndex(idx, N, M, 5);
  for (int step = 0; step < 12; ++step) {
    const int n = sizes[step];
    count(n > 0 ? y : NULL, n > 0 ? idx : NULL, n);
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

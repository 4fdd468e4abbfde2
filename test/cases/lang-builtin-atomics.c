// The updates are compiler builtins whose results are unused. A tool that looks
// only for omp atomic misses them, or takes the loop for a gather.
#include "case.h"

enum { N = 4000, M = 600 };

int main(void) {
  static int idx[N], degree[M];
  static unsigned long weight[M];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      __sync_fetch_and_add(&degree[idx[i]], 1 + step);
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      (void)__atomic_fetch_add(weight + idx[i], i, __ATOMIC_RELAXED);
  }
  CHECKSUM(degree, M);
  CHECKSUM(weight, M);
  return 0;
}

// RUN: %check %s %t

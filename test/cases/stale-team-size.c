// The team grows and shrinks between executions. Buffers sized for the first
// team overflow, and those of threads that have left are merged again.
#include "case.h"
#include <omp.h>

enum { N = 4000, M = 1000 };

static void scatter(long *y, const int *idx, int step) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += i ^ step;
  }
}

int main(void) {
  static const int teams[12] = {2, 2, 2, 2, 7, 7, 7, 1, 3, 3, 3, 2};
  static int idx[N];
  static long y[M];
  fillIndex(idx, N, M, 6);
  for (int step = 0; step < 12; ++step) {
    omp_set_num_threads(teams[step]);
    scatter(y, idx, step);
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

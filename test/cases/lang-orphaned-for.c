// An orphaned omp for is called by a whole team, and by serial code. Its locals
// are private to each thread, so the team cannot share a decision through them.
#include "case.h"

enum { N = 4000, M = 700 };

static void scatter(long *y, const int *idx, int step) {
  // ie: scatter
#pragma omp for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += i + step;
  }
}

int main(void) {
  static int idx[N];
  static long y[M];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 6; ++step) {
#pragma omp parallel
    scatter(y, idx, step);
  }
  for (int step = 0; step < 3; ++step)
    scatter(y, idx, 100 * step);
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

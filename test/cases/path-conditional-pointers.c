// Branches pick the index array, the target, and which array is overwritten.
// Keeping only the last assignment at a join misses the write to the indices.
#include "case.h"

enum { N = 4000, M = 800 };

static void scatter(long *y, const int *idx) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += i;
  }
}

int main(void) {
  static int coarse[N], fine[N], spare[N];
  static long early[M], late[M];
  fillIndex(coarse, N, M / 8, 1);
  fillIndex(fine, N, M, 2);
  for (int step = 0; step < 12; ++step) {
    int *idx, *overwritten;
    if (step < 4)
      idx = coarse;
    else
      idx = fine;
    if (step == 7)
      overwritten = idx;
    else
      overwritten = spare;
    fillIndex(overwritten, N, M, 10 + step);
    scatter(step < 10 ? early : late, idx);
  }
  CHECKSUM(early, M);
  CHECKSUM(late, M);
  return 0;
}

// RUN: %check %s %t

// The scatter has no atomic, only a reduction over an array section. Dropping
// the clause is a race; keeping it makes y name a private copy in the body.
#include "case.h"

enum { N = 5000, M = 900 };

static void histogram(long *y, int bins, const int *idx, int step) {
  // ie: scatter
#pragma omp parallel for reduction(+ : y[ : bins])
  for (int i = 0; i < N; ++i)
    y[idx[i]] += i % 10 + step;
}

int main(void) {
  static int idx[N];
  static long y[M];
  fillIndex(idx, N, M, 1);
  for (int j = 0; j < M; ++j)
    y[j] = j;
  for (int step = 0; step < 8; ++step)
    histogram(y, M, idx, step);
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

// The program traps invalid operations, as many solvers do, and has no NaN. An
// ordered comparison with the NaN that starts a private copy raises FE_INVALID.
#define _GNU_SOURCE
#include "case.h"
#include <fenv.h>
#include <math.h>

enum { N = 8000, M = 400 };

int main(void) {
  static int idx[N];
  static double x[N], low[M];
#pragma omp parallel
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  fillIndex(idx, N, M, 1);
  fillValues(x, N, 2);
  for (int step = 0; step < 10; ++step) {
    for (int j = 0; j < M; ++j)
      low[j] = 100;
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp critical
      low[idx[i]] = low[idx[i]] < x[i] ? low[idx[i]] : x[i];
    }
  }
  CHECKSUM(low, M);
  return 0;
}

// RUN: %check %s %t

// Each element has its own OpenMP lock. Lock and unlock must go or stay as a
// pair, and the size of omp_lock_t differs between the two runtimes.
#include "case.h"
#include <omp.h>

enum { N = 3000, M = 400 };

int main(void) {
  static int idx[N];
  static double x[N], y[M];
  static omp_lock_t locks[M];
  fillIndex(idx, N, M, 1);
  fillValues(x, N, 2);
  for (int j = 0; j < M; ++j)
    omp_init_lock(&locks[j]);
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      const int j = idx[i];
      omp_set_lock(&locks[j]);
      y[j] += step * x[i];
      omp_unset_lock(&locks[j]);
    }
  }
  for (int j = 0; j < M; ++j)
    omp_destroy_lock(&locks[j]);
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

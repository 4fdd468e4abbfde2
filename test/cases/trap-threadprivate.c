// The target is threadprivate, so its name means another array in each thread.
// A base address taken before the region, or an extra team, loses the counts.
#include "case.h"
#include <omp.h>

enum { N = 4000, M = 300 };

static long local[M];
#pragma omp threadprivate(local)

int main(void) {
  static int idx[N];
  static long y[M], total[M];
  fillIndex(idx, N, M, 1);
  omp_set_dynamic(0);
  for (int step = 0; step < 8; ++step) {
    // ie: private-target
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      local[idx[i]] += i + step;
#pragma omp atomic
      y[idx[i]] += 1;
    }
  }
#pragma omp parallel
#pragma omp critical
  for (int j = 0; j < M; ++j)
    total[j] += local[j];
  CHECKSUM(total, M);
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

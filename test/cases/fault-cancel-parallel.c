// One thread cancels the region before the loop; the others leave at the loop's
// barrier, which is a cancellation point.
// Env: OMP_CANCELLATION=true
#include "case.h"
#include <omp.h>

enum { N = 100000, M = 500 };

int main(void) {
  static int idx[N];
  static long y[M];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
    if (step == 7)
      CHECKSUM(y, M);
#pragma omp parallel
    {
      if (step == 7 && omp_get_thread_num() == 0) {
#pragma omp cancel parallel
      }
      // ie: synchronises
#pragma omp for
      for (int i = 0; i < N; ++i) {
#pragma omp atomic
        y[idx[i]] += 1;
      }
#pragma omp single
      y[0] += 1;
    }
  }
  puts("done");
  return 0;
}

// RUN: %check %s %t

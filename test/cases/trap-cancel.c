// One step cancels its loop and is then discarded .
// Updates left in buffers leak into the next step, and nowait is not allowed.
// Env: OMP_CANCELLATION=true
#include "case.h"
#include <omp.h>

enum { N = 4000, M = 400 };

int main(void) {
  static int idx[N];
  static long y[M];
  if (!omp_get_cancellation())
    return 1;
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 10; ++step) {
    int failed = 0;
    for (int j = 0; j < M; ++j)
      y[j] = j;
#pragma omp parallel
    {
      // ie: synchronises
#pragma omp for
      for (int i = 0; i < N; ++i) {
#pragma omp atomic
        y[idx[i]] += i + step;
        if (step == 5 && i == N / 3) {
          failed = 1;
#pragma omp cancel for
        }
#pragma omp cancellation point for
      }
    }
    if (!failed)
      CHECKSUM(y, M);
  }
  return 0;
}

// RUN: %check %s %t

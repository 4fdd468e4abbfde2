// The master watches a progress counter while the others share a dynamic loop,
// and joins them when half is done. No barrier may precede the loop.
#include "case.h"
#include <omp.h>

enum { N = 100000, M = 500 };

int main(void) {
  static int idx[N];
  static long y[M];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 4; ++step) {
    int done = 0;
#pragma omp parallel
    {
#pragma omp master
      for (int seen = 0; omp_get_num_threads() > 1 && seen < N / 2;) {
#pragma omp atomic read
        seen = done;
      }
      // ie: scatter
#pragma omp for schedule(dynamic, 100)
      for (int i = 0; i < N; ++i) {
#pragma omp atomic
        y[idx[i]] += 1;
#pragma omp atomic
        done += 1;
      }
    }
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

// Thread 0 polls under a critical section until all threads have counted
// themselves done.
#include "case.h"
#include <omp.h>

enum { N = 4000, M = 1024 };
static int idx[N];
static long y[M + 1];
long *done = &y[M];

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
    *done = 0;
// ie: may-alias
#pragma omp parallel
    {
      const int me = omp_get_thread_num(), team = omp_get_num_threads();
      for (int i = me; i < N; i += team) {
#pragma omp critical
        y[idx[i]] += i;
      }
#pragma omp critical
      y[M] += 1;
      for (int seen = 0; me == 0 && seen < team;) {
#pragma omp critical
        seen = (int)*done;
      }
    }
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

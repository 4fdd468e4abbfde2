// The lock only guards reads, of what a thread changes once it has left the
// loop.
#include "case.h"
#include <omp.h>
#include <sched.h>

enum { N = 4000, M = 64 };
static int idx[N], share[32] = {5};
static long y[M];
static omp_lock_t lock;

int main(void) {
  fillIndex(idx, N, M, 1);
  omp_init_lock(&lock);
  for (int step = 0; step < 8; ++step) {
#pragma omp parallel
    {
      // ie: needs-barrier
#pragma omp for schedule(static, N) nowait
      for (int i = 0; i < N; ++i) {
        omp_set_lock(&lock);
        const int total = share[0] + share[31];
        omp_unset_lock(&lock);
#pragma omp atomic
        y[idx[i]] += total;
      }
      for (int move = 0; move < 20; ++move) {
        omp_set_lock(&lock);
        --share[0];
        sched_yield();
        ++share[31];
        omp_unset_lock(&lock);
      }
    }
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

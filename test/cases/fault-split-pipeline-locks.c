// Each thread waits, under a lock, for its predecessor's counter before it
// scatters.
#include "case.h"
#include <omp.h>

enum { N = 4000, M = 1024 };
static int idx[N];
static long y[M], counters[64];
long *progress = counters, *watched = counters;
static omp_lock_t lock;

int main(void) {
  fillIndex(idx, N, M, 1);
  omp_init_lock(&lock);
  for (int step = 0; step < 8; ++step) {
// ie: may-alias
#pragma omp parallel
    {
      const int me = omp_get_thread_num(), team = omp_get_num_threads();
      for (long seen = 0; me + 1 < team && seen <= step;) {
        omp_set_lock(&lock);
        seen = watched[me + 1];
        omp_unset_lock(&lock);
      }
      for (int i = me; i < N; i += team) {
        omp_set_lock(&lock);
        y[idx[i]] += i;
        omp_unset_lock(&lock);
      }
      omp_set_lock(&lock);
      progress[me] += 1;
      omp_unset_lock(&lock);
    }
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

// The team's totals live in a compound literal, and the lock guards them too.
#include "case.h"
#include <omp.h>

enum { N = 8000, M = 1000 };
static int idx[N];
static double y[M];

int main(void) {
  fillIndex(idx, N, M, 1);
  long *totals = (long[4]){0};
  omp_lock_t lock;
  omp_init_lock(&lock);
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      omp_set_lock(&lock);
      y[idx[i]] += 2;
      totals[idx[i] % 4] += 1;
      omp_unset_lock(&lock);
    }
  }
  omp_destroy_lock(&lock);
  CHECKSUM(y, M);
  CHECKSUM(totals, 4);
}

// RUN: %check %s %t

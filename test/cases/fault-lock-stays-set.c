// A jump past the unlock keeps a lock for the next phase.
#include "case.h"
#include <omp.h>

enum { N = 20000 };
static omp_lock_t locks[N];
static int idx[N];
static long y[N];

int main(void) {
  for (int i = 0; i < N; ++i)
    idx[i] = i * 7 % N;
  for (int i = 0; i < N; ++i)
    omp_init_lock(&locks[i]);
  for (int step = 0; step < 8; ++step) {
#pragma omp parallel
    {
// ie: synchronises
#pragma omp for schedule(static)
      for (int i = 0; i < N; ++i) {
        omp_set_lock(&locks[idx[i]]);
        y[idx[i]] += 1;
        if (i % 10 == 0)
          continue;
        omp_unset_lock(&locks[idx[i]]);
      }
#pragma omp for schedule(static)
      for (int i = 0; i < N; ++i)
        if (i % 10 == 0)
          omp_unset_lock(&locks[idx[i]]);
    }
  }
  CHECKSUM(y, N);
  return 0;
}

// RUN: %check %s %t

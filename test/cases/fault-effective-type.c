// A store gives an allocated cell another type, after its update.
#include "case.h"
#include <stdlib.h>
#include <string.h>

enum { N = 20000 };
static int idx[N];
static long seen[N];

__attribute__((noinline)) void retire(double *sums, long *links) {
// ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    sums[idx[i]] += 1;
    links[idx[i]] = i;
  }
}

int main(void) {
  void *pool = malloc(sizeof seen);
  for (int i = 0; i < N; ++i)
    idx[i] = i * 7 % N;
  for (int step = 0; step < 8; ++step) {
    for (int i = 0; i < N; ++i)
      ((double *)pool)[i] = 0;
    retire(pool, pool);
    memcpy(seen, pool, sizeof seen);
    CHECKSUM(seen, N);
  }
  free(pool);
  return 0;
}

// RUN: %check %s %t

// An omp for gathers in parallel, and appends its results in an ordered block.
#include "case.h"
enum { N = 300, M = 500 };
static int idx[N], x[M];
static unsigned hash;
int main(void) {
  fillIndex(idx, N, M, 1);
  fillIndex(x, M, 99, 2);
#pragma omp parallel
  for (int step = 0; step < 6; ++step) {
// ie: unsupported-clause
#pragma omp for ordered schedule(dynamic, 16)
    for (int i = 0; i < N; ++i) {
      const unsigned value = (unsigned)x[idx[i]];
#pragma omp ordered
      hash = hash * 31 + value;
    }
  }
  printf("%u\n", hash);
}

// RUN: %check %s %t

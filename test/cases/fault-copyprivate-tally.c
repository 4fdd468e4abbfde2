// One thread's local tally is broadcast with copyprivate, and all update it under the loop's lock.
#include "case.h"

enum { N = 8000, M = 500 };
static int idx[N];
static double y[M];
static long total;

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
#pragma omp parallel
    {
      long mine[4] = {0}, *tally = mine;
#pragma omp single copyprivate(tally)
      tally[0] = step;
// ie: scatter
#pragma omp for
      for (int i = 0; i < N; ++i) {
#pragma omp critical
        {
          y[idx[i]] += 1;
          tally[idx[i] % 4] += 1;
        }
      }
#pragma omp single
      total += tally[0] + tally[1] + tally[2] + tally[3];
    }
  }
  CHECKSUM(y, M);
  printf("%ld\n", total);
}

// RUN: %check %s %t

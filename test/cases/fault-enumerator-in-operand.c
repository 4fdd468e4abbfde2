// An operand declares a constant that the next update uses.
#include "case.h"

enum { N = 20000, M = 1024, K = 1 };
static int idx[N];
static long y[M];

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: not-editable
#pragma omp parallel for reduction(+ : y)
    for (int i = 0; i < N; ++i) {
      y[idx[i]] += (long)sizeof(enum {K = 5});
      y[idx[i]] += K;
    }
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

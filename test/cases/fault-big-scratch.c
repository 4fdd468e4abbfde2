// The body has a scratch array that takes over half of a thread's stack.
// Flags: -O0
// Env: OMP_STACKSIZE=1M
#include "case.h"
enum { N = 4096, M = 512 };
static int idx[N];
static double y[M];
int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
#pragma omp parallel
// ie: too-large
#pragma omp for
    for (int i = 0; i < N; ++i) {
      double scratch[80000];
      scratch[0] = 1;
      scratch[79999] = i % 3;
#pragma omp atomic
      y[idx[i]] += scratch[0] + scratch[79999];
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

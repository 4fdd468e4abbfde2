// A private table takes over half of a thread's stack, in an optimised build.
// Env: OMP_STACKSIZE=1M
#include "case.h"
enum { N = 4096, M = 512 };
static int idx[N];
static double y[M];
static double table[80000];
int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
#pragma omp parallel
// ie: too-large
#pragma omp for firstprivate(table) schedule(static)
    for (int i = 0; i < N; ++i) {
      table[i * 19] += 1;
#pragma omp atomic
      y[idx[i]] += table[i * 7 % 80000 / 19 * 19 + 1] + table[i * 19];
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

// Atomics on the target run before the loop and after its nowait, with no
// barrier between. A plain update or merge races with them and loses counts.
#include "case.h"

enum { N = 4000, M = 16, Burst = 20000 };

static int idx[N];
static long y[M];

static void burst(int amount) {
  for (int k = 0; k < Burst; ++k) {
#pragma omp atomic
    y[k % M] += amount;
  }
}

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
#pragma omp parallel
    {
#pragma omp single nowait
      burst(1);
      // ie: scatter
#pragma omp for nowait
      for (int i = 0; i < N; ++i) {
#pragma omp atomic
        y[idx[i]] += i;
      }
#pragma omp single nowait
      burst(step);
    }
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

// The body has a label, and another has a static local. A copied body defines
// the label twice, or gives each copy a counter of its own.
#include "case.h"

enum { N = 3000, M = 500 };

int main(void) {
  static int idx[N];
  static long y[M];
  const long *visits = NULL;
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      int amount = i + step;
      if (amount % 4 == 0)
        goto update;
      amount = 1;
    update:;
#pragma omp atomic
      y[idx[i]] += amount;
    }
    // ie: private-target
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      static long executions;
      if (i == 0) {
#pragma omp atomic
        ++executions;
        visits = &executions;
      }
#pragma omp atomic
      y[idx[i]] += 2;
    }
  }
  CHECKSUM(y, M);
  CHECKSUM(visits, 1);
  return 0;
}

// RUN: %check %s %t

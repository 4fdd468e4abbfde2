// Zero times finite factors is zero in every order. The factors alone overflow.
#include "case.h"

enum { N = 100000, M = 20 };

int main(void) {
  static int idx[N];
  static double y[M];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] *= 2;
    }
  }
  printf("%g\n", y[7]);
  return 0;
}

// RUN: %check %s %t

// Minima and maxima of finite numbers, built with -ffast-math.
// Flags: -ffast-math
#include "case.h"
#include <math.h>

enum { N = 4000, M = 500 };

int main(void) {
  static int idx[N];
  static double x[N], hi[M], lo[M], top[M];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
    for (int i = 0; i < N; ++i)
      x[i] = i + step;
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp critical
      {
        hi[idx[i]] = fmax(hi[idx[i]], x[i]);
        lo[idx[i]] = fmin(-x[i], lo[idx[i]]);
        top[idx[i]] = top[idx[i]] > x[i] ? top[idx[i]] : x[i];
      }
    }
  }
  printf("%.0f %.0f %.0f\n", hi[7], lo[7], top[7]);
  CHECKSUM(hi, M);
  CHECKSUM(lo, M);
  CHECKSUM(top, M);
  return 0;
}

// RUN: %check %s %t

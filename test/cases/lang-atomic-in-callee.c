// The atomic is in a small function that serial code and another region also
// call. Removing the atomic from that function breaks those callers.
#include "case.h"

enum { N = 4000, M = 500 };

static inline void atomicAdd(double *address, double value) {
#pragma omp atomic
  *address += value;
}

int main(void) {
  static int idx[N];
  static double x[N], y[M];
  fillIndex(idx, N, M, 1);
  fillValues(x, N, 2);
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      atomicAdd(&y[idx[i]], x[i]);
    atomicAdd(&y[step], 1000);
#pragma omp parallel num_threads(3)
#pragma omp single
    for (int part = 0; part < 4; ++part) {
#pragma omp task
      for (int k = 0; k < 2000; ++k)
        atomicAdd(y, 1);
    }
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

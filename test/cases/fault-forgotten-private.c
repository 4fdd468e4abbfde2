// `sum` is shared by mistake, which only a register hides. One thread runs it.
#include "case.h"

enum { N = 4000 };

int main(void) {
  static int idx[4 * N];
  static double x[N], y[N];
  double sum;
  fillIndex(idx, 4 * N, N, 1);
  fillValues(x, N, 2);
  for (int step = 0; step < 8; ++step) {
    // ie: shared-scratch
#pragma omp parallel for num_threads(1)
    for (int i = 0; i < N; ++i) {
      sum = 0;
      for (int j = 4 * i; j < 4 * i + 4; ++j)
        sum += x[idx[j]];
      y[i] += sum;
    }
  }
  CHECKSUM(y, N);
  return 0;
}

// RUN: %check %s %t

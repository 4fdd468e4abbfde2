// The plainest scatter, through pointer parameters. A merge that overwrites
// the target, or keeps last time's private sums, gives the wrong total.
#include "case.h"

enum { N = 4000, M = 700 };

static void scatter(double *y, const int *idx, const double *x, int n) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
#pragma omp atomic
    y[idx[i]] += x[i];
  }
}

int main(void) {
  static int idx[N];
  static double x[N], y[M];
  fillIndex(idx, N, M, 1);
  fillValues(y, M, 2);
  for (int step = 0; step < 8; ++step) {
    fillValues(x, N, 3 + step);
    scatter(y, idx, x, N);
    CHECKSUM(y, M);
  }
  return 0;
}

// RUN: %check %s %t

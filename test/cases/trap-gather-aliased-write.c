// Late calls write, through another pointer, the element that the same iteration
// gathers next. The second loop gathers and scatters.
#include "case.h"

enum { N = 3000 };

static void relax(double *y, const double *x, double *out, const int *own) {
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    y[own[i]] = i % 7 + out[i] / 2;
    out[i] = 2 * x[own[i]];
  }
}

int main(void) {
  static int own[N], to[N];
  static double x[N], y[N], out[N], sum[N];
  for (int i = 0; i < N; ++i)
    own[i] = 7 * i % N;
  fillIndex(to, N, N, 1);
  fillValues(x, N, 2);
  for (int step = 0; step < 10; ++step) {
    relax(step < 5 ? y : x, x, out, own);
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      sum[to[i]] += out[own[i]];
    }
  }
  CHECKSUM(sum, N);
  return 0;
}

// RUN: %check %s %t

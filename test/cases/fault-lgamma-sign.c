// The critical section is there because lgamma sets the global signgam.
#define _DEFAULT_SOURCE
#include "case.h"
#include <math.h>

enum { N = 8000, M = 4096 };
static int idx[N];
static double y[M], x[N];

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int i = 0; i < N; ++i)
    x[i] = i % 2 ? -0.5 : 2.5;
  for (int step = 0; step < 8; ++step) {
// ie: lock-guards-more
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp critical
      {
        const double size = lgamma(x[i]);
        y[idx[i]] += signgam * ceil(size);
      }
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

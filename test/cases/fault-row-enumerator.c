// A row's loop declares a constant that hides the one outside.
#include "case.h"

enum { N = 5000, M = 512, WIDTH = 1 };
static int idx[N];
static long y[M * 64];

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      for (int k = 0; k < 8; ++k) {
        enum { WIDTH = 64 };
#pragma omp atomic
        y[idx[i] * WIDTH + k] += i + k;
      }
  }
  CHECKSUM(y, M * 64);
  return 0;
}

// RUN: %check %s %t

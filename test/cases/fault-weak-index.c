// An optional index array is weak, and has no definition.
#include "case.h"

enum { N = 20000, M = 1024 };
extern int *renumbered __attribute__((weak));
static int idx[N];
static long y[M];

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[&renumbered ? renumbered[i] : idx[i]] += 1;
    }
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

// One index changes by memcpy, first to an element far outside all that were
// seen. Sampling the index array misses it, and a private copy is too short.
#include "case.h"
#include <string.h>

enum { N = 5000, Used = 300, M = 50000 };

static void scatter(int *y, const int *idx) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += i % 9 + 1;
  }
}

int main(void) {
  static int idx[N], y[M];
  fillIndex(idx, N, Used, 2);
  for (int step = 0; step < 12; ++step) {
    if (step == 4 || step == 8) {
      const int moved = step == 4 ? M - 1 : 0;
      memcpy(&idx[2711], &moved, sizeof moved);
    }
    scatter(y, idx);
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

// Skipped iterations hold a wild index, under a guided schedule. An inspector
// that drops the conditions records, and later touches, a wild address.
#include "case.h"

enum { N = 4000, M = 500, Wild = 1 << 30 };

int main(void) {
  static int idx[N];
  static long y[M];
  fillIndex(idx, N, M, 7);
  for (int i = 0; i < N; i += 5)
    idx[i] = i % 2 ? Wild : -Wild;
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for schedule(guided)
    for (int i = 0; i < N; ++i) {
      if (idx[i] < 0)
        continue;
      if (idx[i] < M) {
#pragma omp atomic
        y[idx[i]] += i + step;
      }
    }
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

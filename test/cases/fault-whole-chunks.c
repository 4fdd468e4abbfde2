// The iterations of one chunk run in order on one thread, and depend on that.
#include "case.h"

enum { CHUNK = 7, N = 3001 * CHUNK, M = 100 };

int main(void) {
  static int idx[N];
  static long x[M], y[M], running[N];
  fillIndex(idx, N, M, 1);
  for (int k = 0; k < M; ++k)
    x[k] = k;
  for (int step = 0; step < 6; ++step) {
    // ie: scatter
#pragma omp parallel for schedule(dynamic, CHUNK)
    for (int i = 0; i < N; ++i) {
      running[i] = (i % CHUNK ? running[i - 1] : step) + x[idx[i]];
#pragma omp atomic
      y[idx[i]] += running[i];
    }
    // ie: scatter
#pragma omp parallel for schedule(static, CHUNK)
    for (int i = 0; i < N; ++i) {
      running[i] = (i % CHUNK ? running[i - 1] : -step) + 1;
#pragma omp atomic
      y[idx[i]] += running[i];
    }
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

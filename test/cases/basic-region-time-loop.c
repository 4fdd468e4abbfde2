// The time loop is inside the parallel region. The team must take one branch,
// and the merge must finish before the next loop reads the target.
#include "case.h"

enum { N = 4000, M = 800 };

int main(void) {
  static int idx[N];
  static long y[M], history[M];
  fillIndex(idx, N, M, 3);
#pragma omp parallel
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += i % 11 + step;
    }
#pragma omp for
    for (int j = 0; j < M; ++j) {
      history[j] = 3 * history[j] + y[M - 1 - j];
      y[M - 1 - j] = step;
    }
  }
  CHECKSUM(history, M);
  return 0;
}

// RUN: %check %s %t

// Each compiler sees another body, with the same result. Only GCC's reads the
// target back, so a rewrite that is proved on Clang's branch is wrong for it.
#include "case.h"

enum { N = 4000, M = 500 };

int main(void) {
  static int idx[N], y[M];
  long positive = 0;
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
    for (int j = 0; j < M; ++j)
      y[j] = 0;
    // ie: compiler-dependent, scatter
#pragma omp parallel for reduction(+ : positive)
    for (int i = 0; i < N; ++i) {
      int now = 1;
#pragma omp atomic
      y[idx[i]] += 1 + step;
#ifdef __clang__
      positive += now;
#else
#pragma omp atomic read
      now = y[idx[i]];
      positive += now > 0;
#endif
    }
  }
  CHECKSUM(y, M);
  printf("%ld\n", positive);
  return 0;
}

// RUN: %check %s %t

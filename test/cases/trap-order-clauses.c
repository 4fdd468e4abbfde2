// lastprivate, linear, firstprivate and ordered tie values to the iteration
// order. A loop that is split or renumbered leaves the wrong ones behind.
#include "case.h"

enum { N = 2000, M = 300 };

int main(void) {
  static int idx[N];
  static long y[M];
  unsigned long trace = 0;
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 6; ++step) {
    int i, last = -1, cursor = step, bias = 10 * step;
    // ie: scatter
#pragma omp parallel for lastprivate(i, last) linear(cursor : 2)               \
    firstprivate(bias)
    for (i = 0; i < N; ++i) {
      last = idx[i];
#pragma omp atomic
      y[last] += cursor + bias;
      cursor += 2;
    }
    printf("%d %d %d\n", i, last, cursor);
    // ie: synchronises
#pragma omp parallel for ordered schedule(static, 500)
    for (int k = 0; k < N; ++k) {
#pragma omp atomic
      y[idx[k]] += step;
#pragma omp ordered
      trace = 31 * trace + idx[k];
    }
  }
  CHECKSUM(y, M);
  printf("%lu\n", trace);
  return 0;
}

// RUN: %check %s %t

// Two groups of neighbouring updates, and the first update of the second group
// is conditional. The pattern moves after a few steps.
#include "case.h"

enum { N = 100000, W = 3000, M = 4 * W };

int main(void) {
  static int from[N], to[N];
  static long y[M];
  for (int step = 0; step < 12; ++step) {
    fillIndex(from, N, step < 6 ? W : 2 * W, 1);
    fillIndex(to, N, step < 6 ? W : 2 * W, 1);
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      const int a = from[i], b = to[i];
#pragma omp atomic
      y[a] += 1;
#pragma omp atomic
      y[a + 1] += 1;
      if (b != a) {
#pragma omp atomic
        y[b] += 1;
      }
#pragma omp atomic
      y[b + W] += 1;
    }
  }
  long total = 0;
  for (int k = 0; k < M; ++k)
    total += y[k];
  printf("%ld\n", total);
  return 0;
}

// RUN: %check %s %t

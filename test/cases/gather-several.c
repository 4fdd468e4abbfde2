// Four gathers of three types in one loop, with a scalar reduction. Two share a
// source and two an index array, so their tapes and replicas must not mix.
#include "case.h"

enum { N = 4000, M = 1300 };

static int from[N], to[N], level[M];
static float scale[M];
static double potential[M], drop[N];

static double measure(void) {
  double total = 0;
  // ie: gather
#pragma omp parallel for reduction(+ : total)
  for (int e = 0; e < N; ++e) {
    drop[e] = (potential[to[e]] - potential[from[e]]) * scale[from[e]];
    total += drop[e] + level[to[e]];
  }
  return total;
}

int main(void) {
  fillIndex(from, N, M, 1);
  fillIndex(to, N, M, 2);
  for (int j = 0; j < M; ++j)
    scale[j] = (float)(1 + j % 5);
  for (int step = 0; step < 8; ++step) {
    fillValues(potential, M, step);
    fillIndex(level, M, 10, 20 + step);
    printf("%.0f\n", measure());
    CHECKSUM(drop, N);
  }
  return 0;
}

// RUN: %check %s %t

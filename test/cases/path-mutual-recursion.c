// Two functions call each other and swap their arguments, so a parameter is
// either array. A summary that ignores the cycle sees only one of them.
#include "case.h"

enum { N = 3000 };

static void odd(int *a, int *b, int depth);

static void scatter(int *y, const int *idx) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i] % 500] += i % 3;
  }
}

static void even(int *a, int *b, int depth) {
  for (int repeat = 0; repeat < 4; ++repeat)
    scatter(a, b);
  if (depth > 0)
    odd(a, b, depth);
}

static void odd(int *a, int *b, int depth) { even(b, a, depth - 1); }

int main(void) {
  static int a[N], b[N];
  fillIndex(a, N, 500, 1);
  fillIndex(b, N, 500, 2);
  even(a, b, 2);
  CHECKSUM(a, N);
  CHECKSUM(b, N);
  return 0;
}

// RUN: %check %s %t

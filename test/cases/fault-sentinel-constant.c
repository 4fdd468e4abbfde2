// The address of a helper's constant is a sentinel. A table may exist twice.
#include "case.h"

enum { N = 20000, M = 1024 };
static int idx[N];
static long y[M];

static const long *lookUp(int at) {
  static const long vacuum = 0;
  if (at % 5 == 0)
    return &vacuum;
#pragma omp atomic
  ++y[at];
  return y;
}

static void weigh(int at) {
  static const long weights[] = {2, 3, 5};
#pragma omp atomic
  y[at] += weights[at % 3];
}

int main(void) {
  const long *const none = lookUp(0);
  long empty = 0;
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: not-copyable
#pragma omp parallel for reduction(+ : empty)
    for (int i = 0; i < N; ++i)
      empty += lookUp(idx[i]) == none;
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      weigh(idx[i]);
  }
  y[0] += empty;
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

// The kernel, and the code that changes its indices, are only called through a
// table. A call graph without indirect calls sees neither of them.
#include "case.h"

enum { N = 4000, M = 700 };

static int idx[N];
static double y[M];

static void scatter(int step) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += step + i % 3;
  }
}

static void remesh(int step) { fillIndex(idx, N, M, step); }

static void (*const actions[])(int) = {remesh, scatter};

int main(void) {
  for (int step = 0; step < 12; ++step)
    actions[step % 6 != 0](step);
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

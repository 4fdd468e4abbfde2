// The helpers are defined after the loop.
#include "case.h"

enum { N = 8000, M = 400 };
static int idx[N];

static void deposit(long *y, int i);
long fetch(const long *y, int i);

int main(void) {
  static long y[M], out[N];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      deposit(y, i);
    // ie: gather
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      out[i] += fetch(y, i);
  }
  CHECKSUM(out, N);
  return 0;
}

static void deposit(long *y, int i) {
#pragma omp atomic
  y[idx[i]] += i;
}

long fetch(const long *y, int i) { return y[idx[i]]; }

// RUN: %check %s %t

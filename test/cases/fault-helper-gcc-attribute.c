// Only GCC knows the prototype's attribute, which a copy of the helper would lack.
// Compiler: gcc
// Flags: -ffast-math
#include "case.h"

enum { N = 20000, M = 1024 };
static int idx[N];
static long y[M];

static void add(int at, double value) __attribute__((optimize("no-fast-math")));
static void add(int at, double value) {
  const long lost = (long)(value + 0x1p60 - 0x1p60);
#pragma omp atomic
  y[at] += lost;
}

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: closed-callee
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      add(idx[i], i);
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

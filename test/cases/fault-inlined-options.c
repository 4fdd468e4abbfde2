// A helper must not be inlined into a caller that has other options.
// Compiler: gcc
#include "case.h"

enum { N = 20000, M = 1024 };
static int idx[N];
static double y[M];

static double rounded(double value) { return value + 0x1.8p52 - 0x1.8p52; }

#pragma GCC push_options
#pragma GCC optimize("Ofast")
__attribute__((noinline)) static void add(void) {
// ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    const double value = rounded(i * 0.25);
#pragma omp atomic
    y[idx[i]] += value;
  }
}
#pragma GCC pop_options

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step)
    add();
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

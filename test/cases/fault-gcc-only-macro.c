// <math.h> defines FP_FAST_FMA under GCC but not under
// Clang 19, so GCC compiles a branch that ie never analysed, and whose read of
// the target is not watched. The index is a permutation: there is no race.
// Flags: -march=native
// Compiler: gcc
#include "case.h"
#include <math.h>

enum { N = 100000 };

static void add(double *y, double *out, const double *same, const int *idx) {
  // ie: compiler-dependent
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += 1;
#ifdef FP_FAST_FMA
    out[i] = fma(2, same[idx[i]], out[i]);
#else
    out[i] += 2 * same[idx[i]];
#endif
  }
}

int main(void) {
  static int idx[N];
  static double y[N], out[N];
  for (int i = 0; i < N; ++i)
    idx[i] = (int)(i * 7919L % N);
  for (int step = 0; step < 10; ++step)
    add(y, out, y, idx);
  CHECKSUM(out, N);
  return 0;
}

// RUN: %check %s %t

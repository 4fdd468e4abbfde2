// GCC calls the variant, while ie copies the base function, which
// is what Clang would call.
// Compiler: gcc
#include "case.h"

enum { N = 8000, M = 400 };

__attribute__((unused)) static void addForGnu(long *p, long v) {
#pragma omp atomic
  *p += 2 * v;
}
#pragma omp declare variant(addForGnu) match(implementation = {vendor(gnu)})
static void add(long *p, long v) {
#pragma omp atomic
  *p += v;
}

int main(void) {
  static int idx[N];
  static long y[M];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 6; ++step) {
    // ie: unknown-call
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      add(&y[idx[i]], i);
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

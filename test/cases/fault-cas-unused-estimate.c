// A value that only an assertion would use is computed before the retry loop,
// by a call that counts.
#include "case.h"

enum { N = 20000, M = 1024 };
static int idx[N];
static long y[M];
static int draws[N];
static long draw(int i) { return ++draws[i]; }

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: unsupported-update
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      long old = __atomic_load_n(&y[idx[i]], __ATOMIC_RELAXED);
      const long limit = old + draw(i);
      (void)limit;
      while (!__atomic_compare_exchange_n(&y[idx[i]], &old, old + i, 1,
                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
      }
    }
  }
  CHECKSUM(y, M);
  CHECKSUM(draws, N);
  return 0;
}

// RUN: %check %s %t

// Macros spell the subscript, the update, and a whole loop with _Pragma. An
// edit inside a definition changes every use, and some ranges cannot be edited.
#include "case.h"

#define AT(a, row, k) a[2 * (row) + (k)]
#define ATOMIC_ADD(x, v)                                                       \
  do {                                                                         \
    _Pragma("omp atomic") x += (v);                                            \
  } while (0)
#define PARALLEL_FOR(i, n)                                                     \
  _Pragma("omp parallel for") for (int i = 0; i < (n); ++i)

enum { N = 3000, M = 400 };

int main(void) {
  static int idx[N];
  static long y[2 * M];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      AT(y, idx[i], step & 1) += i;
    }
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      ATOMIC_ADD(y[idx[i]], step);
    // ie: scatter
    PARALLEL_FOR(i, N) { ATOMIC_ADD(AT(y, idx[i], 1), 3); }
  }
  CHECKSUM(y, 2 * M);
  return 0;
}

// RUN: %check %s %t

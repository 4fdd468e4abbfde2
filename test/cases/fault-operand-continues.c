// A checking macro in the operand skips the rest of the iteration (a GNU statement expression).
#include "case.h"

enum { N = 8000, M = 1000 };
static int idx[N];
static double y[M];
#define OR_SKIP(v)                                                             \
  __extension__({                                                              \
    if ((v) < 0)                                                               \
      continue;                                                                \
    (v);                                                                       \
  })

int main(void) {
  fillIndex(idx, N, M, 1);
  long used = 0;
  for (int step = 0; step < 8; ++step) {
// ie: not-copyable
#pragma omp parallel for reduction(+ : y, used)
    for (int i = 0; i < N; ++i) {
      y[idx[i]] += OR_SKIP(i % 5 - 1);
      ++used;
    }
  }
  CHECKSUM(y, M);
  printf("%ld\n", used);
}

// RUN: %check %s %t

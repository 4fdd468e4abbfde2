// An operand's callee reads the private copy of a reduced array.
#include "case.h"

enum { N = 20000, M = N };
static int idx[N];
static long y[M];
static long room(const long &used) { return used ? 1 : 2; }

int main() {
  for (int i = 0; i < N; ++i)
    idx[i] = i * 7 % N;
  for (int step = 0; step < 8; ++step) {
// ie: target-accessed
#pragma omp parallel for reduction(+ : y[ : M])
    for (int i = 0; i < N; ++i) {
      for (int k = 0; k < 3; ++k)
        y[idx[i]] += room(y[idx[i]]);
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

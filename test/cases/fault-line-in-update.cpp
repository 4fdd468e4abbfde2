// An update of several lines asks for its line through a builtin.
#include "case.h"

enum { N = 20000, M = 1024 };
static int idx[N];
static long y[M];

int main() {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: not-editable
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += // The operand has a line of its own.
          __builtin_LINE();
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

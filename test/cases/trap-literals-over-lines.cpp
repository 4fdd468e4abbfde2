// Indenting the copy must leave alone a literal that spans lines.
#include "case.h"

enum { N = 4000, M = 100 };

int main() {
  static int idx[N];
  static long y[M];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 6; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      const long length = sizeof R"(one
two)";
#pragma omp atomic
      y[idx[i]] += length;
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

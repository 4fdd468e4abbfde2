// The offset of an inner loop's update depends on its counter through a lambda.
#include "case.h"

enum { N = 8000, M = 16384 };
static int idx[N];
static double y[M];

int main() {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int cell = 0; cell < N / 4; ++cell) {
      int corner = 0;
      const auto node = [&](int c) { return idx[4 * c + corner] / 4 * 4; };
      for (corner = 0; corner < 4; ++corner) {
#pragma omp atomic
        y[node(cell) + corner] += 1;
      }
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

// A lambda gives std::transform a reference to the element just updated.
#include "case.h"
#include <algorithm>

enum { N = 8000, M = N };
static int idx[N];
static double y[M];
static double out[N];

int main() {
  for (int i = 0; i < N; ++i)
    idx[i] = (int)(i * 7919L % N);
  for (int step = 0; step < 8; ++step) {
// ie: may-alias
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += 1 + i % 3;
      double seen[1];
      std::transform(idx + i, idx + i + 1, seen,
                     [](int k) -> const double & { return y[k]; });
      out[i] = seen[0];
    }
  }
  CHECKSUM(y, M);
  CHECKSUM(out, N);
}

// RUN: %check %s %t

// The loop asks for a column, which its copy would not have.
// Flags: -std=c++20
#include "case.h"
#include <source_location>

enum { N = 20000 };
static int idx[N];
static long x[N], y[N];

int main() {
  fillIndex(idx, N, N, 1);
  for (int step = 0; step < 8; ++step) {
// ie: not-copyable
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      y[i] += x[idx[i]] + std::source_location::current().column();
  }
  CHECKSUM(y, N);
}

// RUN: %check %s %t

// The loop is in a lambda, and the serial loop in a template that calls it. The
// captures must survive the rewrite, and the copy of scale must stay a copy.
#include "case.h"
#include <vector>

template <typename Body> static void repeat(int times, Body body) {
  for (int step = 0; step < times; ++step)
    body(step);
}

int main() {
  const int n = 4000, m = 600;
  std::vector<int> idx(n);
  std::vector<double> y(m);
  fillIndex(idx.data(), n, m, 3);
  int scale = 3;
  auto deposit = [&y, &idx, scale](int step) {
  // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
#pragma omp atomic
      y[idx[i]] += scale * step + i % 2;
    }
  };
  scale = 1000;
  repeat(8, deposit);
  CHECKSUM(y.data(), m);
  printf("%d\n", scale);
}

// RUN: %check %s %t

// The project's one parallel loop runs whatever body it is given.
#include "case.h"
#include <vector>

template <class Body> void forAll(int n, Body body) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    body(i);
}

int main() {
  const int n = 8000, m = 400;
  std::vector<int> idx(n);
  std::vector<double> y(m), out(n);
  fillIndex(idx.data(), n, m, 1);
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
    forAll(n, [&](int i) {
#pragma omp atomic
      y[idx[i]] += i % 7;
    });
    // ie: no-irregular-access
    forAll(m, [&](int j) { y[j] += 1; });
    // ie: gather
    forAll(n, [from = idx.data(), x = y.data(), to = out.data()](int i) {
      to[i] += x[from[i]];
    });
  }
  CHECKSUM(out.data(), n);
}

// RUN: %check %s %t

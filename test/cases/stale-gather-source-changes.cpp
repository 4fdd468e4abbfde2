// The gathered values change between executions: all of them, or just one. A
// replica that is not refreshed every time returns old values.
#include "case.h"
#include <vector>

int main() {
  const int n = 5000, m = 1200;
  std::vector<int> idx(n);
  std::vector<double> x(m), y(n);
  fillIndex(idx.data(), n, m, 1);
  fillValues(x.data(), m, 2);
  double *alias = x.data();
  for (int step = 0; step < 10; ++step) {
    if (step == 4)
      fillValues(alias, m, 3);
    if (step > 5)
      alias[idx[37 * step]] += 100;
    // ie: gather
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
      y[i] = 2 * y[i] + x[idx[i]];
  }
  CHECKSUM(y.data(), n);
}

// RUN: %check %s %t

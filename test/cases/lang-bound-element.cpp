// A reference or pointer is bound to the element before the atomic, and the
// index variable then changes. Substituting the initializer is wrong.
#include "case.h"
#include <vector>

int main() {
  const int n = 4000, m = 800;
  std::vector<int> idx(n);
  std::vector<double> y(m + 1);
  fillIndex(idx.data(), n, m, 1);
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
      int j = idx[i];
      double &element = y[j];
      j = j % 5;
#pragma omp atomic
      element += j + step;
    }
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
      double *p = y.data() + idx[i];
      if (i % 3 == 0)
        ++p;
#pragma omp atomic
      *p -= 2;
    }
  }
  CHECKSUM(y.data(), m + 1);
}

// RUN: %check %s %t

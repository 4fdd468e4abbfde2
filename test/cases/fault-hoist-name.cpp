// Vectors whose names differ only in a template argument or a leading `::`.
#include "case.h"
#include <vector>

template <int Level> struct Grid {
  static inline std::vector<long> weight;
};

int main() {
  const int n = 100000, m = 500;
  std::vector<int> idx(n);
  std::vector<double> y(m);
  fillIndex(idx.data(), n, m, 1);
  Grid<0>::weight.assign(n, 1);
  Grid<1>::weight.assign(n, 100);
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
#pragma omp atomic
      y[idx[i]] += Grid<0>::weight[i] + Grid<1>::weight[i];
    }
  }
  printf("%.0f\n", y[7]);
}

// RUN: %check %s %t

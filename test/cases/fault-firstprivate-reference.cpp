// `firstprivate` of a local reference gives each thread its own vector. The
// original must stay as it was.
#include "case.h"
#include <vector>

struct Workspace {
  std::vector<long> scratch = std::vector<long>(4);
};

int main() {
  const int n = 100000, m = 500;
  std::vector<int> idx(n);
  std::vector<double> y(m);
  fillIndex(idx.data(), n, m, 1);
  Workspace work;
  std::vector<long> &scratch = work.scratch;
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for firstprivate(scratch)
    for (int i = 0; i < n; ++i) {
      for (int k = 0; k < 4; ++k)
        scratch[k] = i + k;
#pragma omp atomic
      y[idx[i]] += scratch[i % 4];
    }
  }
  printf("%ld %.0f\n", scratch[0], y[7]);
}

// RUN: %check %s %t

// One instance of the loop calls a helper template, the other its explicit
// specialisation.
#include "case.h"
#include <vector>

template <bool Counts> void note(long *seen, int k) {
#pragma omp atomic
  seen[k] += 1;
}
template <> void note<false>(long *, int) {}

template <bool Counts>
void sweep(const std::vector<int> &idx, double *y, long *seen) {
  // ie: instances-differ
#pragma omp parallel for
  for (int i = 0; i < (int)idx.size(); ++i) {
    note<Counts>(seen, idx[i]);
#pragma omp atomic
    y[idx[i]] += 1;
  }
}

int main() {
  std::vector<int> idx(100000);
  std::vector<double> y(500);
  std::vector<long> seen(500);
  fillIndex(idx.data(), 100000, 500, 1);
  for (int step = 0; step < 8; ++step) {
    sweep<true>(idx, y.data(), seen.data());
    sweep<false>(idx, y.data(), seen.data());
  }
  printf("%ld %.0f\n", seen[7], y[7]);
}

// RUN: %check %s %t

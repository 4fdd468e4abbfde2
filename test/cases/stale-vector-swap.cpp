// The index and target vectors keep their names and sizes but swap storage
// with others. A plan that holds the old data pointers updates the wrong one.
#include "case.h"
#include <vector>

static void scatter(std::vector<long> &y, const std::vector<int> &idx) {
  // ie: scatter
#pragma omp parallel for
  for (std::size_t i = 0; i < idx.size(); ++i) {
#pragma omp atomic
    y[idx[i]] += long(i);
  }
}

int main() {
  const int n = 4000, m = 900;
  std::vector<int> idx(n), otherIdx(n);
  std::vector<long> y(m), otherY(m, 7);
  fillIndex(idx.data(), n, m / 3, 1);
  fillIndex(otherIdx.data(), n, m, 2);
  for (int step = 0; step < 12; ++step) {
    if (step == 4)
      idx.swap(otherIdx);
    if (step == 8)
      std::swap(y, otherY);
    scatter(y, idx);
  }
  CHECKSUM(y.data(), m);
  CHECKSUM(otherY.data(), m);
}

// RUN: %check %s %t

// One template is instantiated for two value and index types. A rewrite that
// spells out the first one's types, or shares its plan, breaks the second.
#include "case.h"
#include <vector>

template <typename Value, typename Index>
void scatter(std::vector<Value> &y, const std::vector<Index> &idx, Value unit) {
  // ie: scatter
#pragma omp parallel for
  for (std::size_t i = 0; i < idx.size(); ++i) {
#pragma omp atomic
    y[idx[i]] += unit * Value(i % 4);
  }
}

int main() {
  const int n = 4000, m = 600;
  std::vector<int> idx(n);
  fillIndex(idx.data(), n, m, 1);
  const std::vector<unsigned short> narrow(idx.rbegin(), idx.rend());
  std::vector<float> light(m);
  std::vector<long> heavy(m);
  for (int step = 0; step < 8; ++step) {
    scatter(light, idx, 2.0f);
    scatter(heavy, narrow, (1L << 53) + 1);
  }
  CHECKSUM(light.data(), m);
  CHECKSUM(heavy.data(), m);
}

// RUN: %check %s %t

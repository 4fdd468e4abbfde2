// One loop for each operator and type, on std::vector. Each needs its own
// identity and merge: private copies of a subtraction are added, for example.
#include "case.h"
#include <vector>

int main() {
  const int n = 3000, m = 900;
  std::vector<int> idx(n), count(m, 5), bits(m, 1 << 20);
  std::vector<long> debt(m, 1L << 40);
  std::vector<float> sum(m, 2);
  std::vector<double> product(m, 3);
  fillIndex(idx.data(), n, m, 4);
  for (int step = 0; step < 6; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
#pragma omp atomic
      count[idx[i]]++;
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
#pragma omp atomic
      debt[idx[i]] -= i - step;
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
#pragma omp atomic
      bits[idx[i]] |= 1 << (i + step) % 19;
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
#pragma omp atomic update
      sum[idx[i]] = sum[idx[i]] + float(i % 7);
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
#pragma omp atomic
      product[idx[i]] *= i % 5 == 0 ? 2.0 : -1.0;
  }
  CHECKSUM(count.data(), m);
  CHECKSUM(debt.data(), m);
  CHECKSUM(bits.data(), m);
  CHECKSUM(sum.data(), m);
  CHECKSUM(product.data(), m);
}

// RUN: %check %s %t

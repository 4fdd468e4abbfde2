// Sums, a minimum, a maximum and complex values under critical, named and not.
// Zero is not the identity of min or max, and complex has no omp atomic.
#include "case.h"
#include <algorithm>
#include <complex>
#include <vector>

int main() {
  const int n = 800, m = 200;
  std::vector<int> idx(n), key(n), low(m, 9000), high(m, -9000);
  std::vector<std::complex<double>> wave(m);
  fillIndex(idx.data(), n, m, 1);
  for (int step = 0; step < 6; ++step) {
    fillIndex(key.data(), n, 5000, 10 + step);
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
#pragma omp critical
      wave[idx[i]] += std::complex<double>(key[i], step - i);
    }
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
#pragma omp critical(lowest)
      low[idx[i]] = std::min(low[idx[i]], key[i] + 1);
    }
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
      const int j = idx[i], candidate = -1 - key[i];
#pragma omp critical(highest)
      {
        if (candidate > high[j])
          high[j] = candidate;
      }
    }
  }
  CHECKSUM(wave.data(), m);
  CHECKSUM(low.data(), m);
  CHECKSUM(high.data(), m);
}

// RUN: %check %s %t

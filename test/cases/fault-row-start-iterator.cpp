// An inner loop takes its first index from an iterator that it advances.
#include "case.h"
#include <vector>

enum { N = 8000, M = 4096 };
static int idx[N];
static double y[M];

int main() {
  fillIndex(idx, N, M, 1);
  std::vector<int> bands(2 * N);
  fillIndex(bands.data(), 2 * N, 4, 2);
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      auto band = bands.cbegin() + 2 * i;
      const int base = idx[i] / 8 * 8;
      for (int k = *band++; k < 8; ++k) {
#pragma omp atomic
        y[base + k] += 1;
      }
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

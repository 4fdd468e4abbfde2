// The team's totals are a temporary that a reference keeps alive.
#include "case.h"
#include <vector>

enum { N = 200000, M = 1000 };
static int idx[N];
static double y[M];
static std::vector<long> makeTotals() { return std::vector<long>(4); }

int main() {
  fillIndex(idx, N, M, 1);
  auto &&totals = makeTotals();
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp critical
      {
        y[idx[i]] += 2;
        totals[idx[i] % 4] += 1;
      }
    }
  }
  CHECKSUM(y, M);
  CHECKSUM(totals.data(), 4);
}

// RUN: %check %s %t

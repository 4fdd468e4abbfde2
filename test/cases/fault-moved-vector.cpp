// A pointer to a vector's elements outlives their move into the target.
#include "case.h"
#include <vector>

enum { N = 4096, M = 4096 };
static int idx[N];
static double out[N];

int main() {
  fillIndex(idx, N, M, 1);
  for (int i = 0; i < N; ++i)
    idx[i] = i * 5 % M;
  std::vector<double> staging(M);
  const double *probe = &staging[0];
  std::vector<double> field = std::move(staging);
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      field[idx[i]] += 1;
      out[i] += probe[idx[i]];
    }
  }
  CHECKSUM(out, N);
}

// RUN: %check %s %t

// A pointer taken from one vector leads into another after the two are swapped.
#include "case.h"
#include <vector>

enum { N = 4096, M = 4096 };
static int idx[N];
static double out[N];

int main() {
  fillIndex(idx, N, M, 1);
  for (int i = 0; i < N; ++i)
    idx[i] = i * 5 % M;
  std::vector<double> now(M), before(M);
  const double *probe = before.data();
  for (int step = 0; step < 8; ++step) {
    now.swap(before);
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      now[idx[i]] += 1;
      out[i] += probe[idx[i]];
    }
  }
  CHECKSUM(out, N);
}

// RUN: %check %s %t

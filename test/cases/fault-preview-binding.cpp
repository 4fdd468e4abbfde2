// A locked section unpacks its edge with a structured binding, and reads an alias.
#include "case.h"
#include <utility>

enum { N = 8000, M = 4096 };
static int idx[N];
static double y[M];

void push(double *to, const double *from, const std::pair<int, int> *edges) {
// ie: may-alias
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp critical
    {
      const auto &[u, v] = edges[i];
      to[(v + 2 * idx[i]) % M] += from[u];
    }
  }
}

int main() {
  fillIndex(idx, N, M, 1);
  static std::pair<int, int> edges[N];
  fillValues(y, M, 2);
  for (int i = 0; i < N; ++i)
    edges[i] = {idx[i] | 1, idx[N - 1 - i] & ~1};
  for (int step = 0; step < 8; ++step) {
    push(y, y, edges);
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

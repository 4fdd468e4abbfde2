// An array that only a discarded statement names has no definition.
#include "case.h"

enum { N = 20000, M = 1024 };
constexpr bool isWeighted = false;
extern long weights[N];

void add(long *y, const int *idx) {
// ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    long weight = 1;
    if constexpr (isWeighted)
      weight = weights[i];
#pragma omp atomic
    y[idx[i]] += weight;
  }
}

int main() {
  static int idx[N];
  static long y[M];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step)
    add(y, idx);
  CHECKSUM(y, M);
}

// RUN: %check %s %t

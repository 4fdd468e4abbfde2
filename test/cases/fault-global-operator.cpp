// A global operator under `critical` is no reason to lose the file's other loop.
#include "case.h"

struct Sum {
  double value;
};
Sum &operator+=(Sum &sum, const Sum &more) {
  sum.value += more.value;
  return sum;
}

enum { N = 8000, M = 400 };

int main() {
  static int idx[N];
  static Sum sums[M];
  static long counts[M];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
    // ie: lock-guards-more
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp critical
      sums[idx[i]] += Sum{double(i % 5)};
    }
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      counts[idx[i]] += step;
    }
  }
  CHECKSUM(sums, M);
  CHECKSUM(counts, M);
}

// RUN: %check %s %t

// Clauses whose words and commas are not what they seem.
#include "case.h"
#include <omp.h>

enum { N = 4000, M = 100 };
template <int A, int B> constexpr int product = A * B;

int main() {
  static int idx[N];
  static long y[M];
  fillIndex(idx, N, M, 1);
  const bool simd = idx[0] < 0;
  for (int step = 0; step < 6; ++step) {
    // ie: scatter
#pragma omp parallel for if (simd)
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += omp_get_num_threads();
    }
    // ie: scatter
#pragma omp parallel for schedule(dynamic, product<4, 8>)
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += i;
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

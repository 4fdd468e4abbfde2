// Bytes and subscripts wrap around, and an int target takes fractional steps
// that truncate each time. Widening the subscript, or summing first, changes
// both.
#include "case.h"

enum { N = 4000, M = 300 };

int main(void) {
  static int idx[N], stock[M];
  static unsigned shifted[N];
  static unsigned char bytes[M];
  fillIndex(idx, N, M, 1);
  for (int i = 0; i < N; ++i)
    shifted[i] = (unsigned)idx[i] - 100u;
  for (int j = 0; j < M; ++j)
    stock[j] = 100000;
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (unsigned i = 0; i < N; ++i) {
#pragma omp atomic
      bytes[shifted[i] + 100u] += 77 * i;
    }
    // ie: unsupported-update
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      const double change = i % 2 ? -0.5 : 2.5;
#pragma omp atomic
      stock[idx[i]] += change;
    }
  }
  CHECKSUM(bytes, M);
  CHECKSUM(stock, M);
  return 0;
}

// RUN: %check %s %t

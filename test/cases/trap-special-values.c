// Untouched elements hold -0.0, infinities and a signalling NaN, and one
// element only receives -0.0. Adding +0.0 flips the zeros; any addition quiets
// the NaN.
#include "case.h"
#include <string.h>

enum { N = 4000, M = 500 };

int main(void) {
  static const unsigned long long special[4] = {
      0x8000000000000000, 0x7ff0000000000000, 0xfff0000000000000,
      0x7ff0000000000123};
  static int idx[N];
  static double x[N], y[2 * M];
  fillIndex(idx, N, M, 1);
  fillValues(x, N, 2);
  for (int i = 0; i < N; ++i)
    if (idx[i] == 7)
      x[i] = -0.0;
  for (int j = 0; j < M; ++j) {
    y[2 * j] = -0.0;
    memcpy(&y[2 * j + 1], &special[j % 4], sizeof *y);
  }
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[2 * idx[i]] += x[i];
    }
  }
  CHECKSUM(y, 2 * M);
  return 0;
}

// RUN: %check %s %t

// The target points into the middle of an array, and the loop counts down in
// steps of two. Offsets below the base must not be treated as unsigned.
#include "case.h"

enum { N = 6001, Half = 600 };

static void deposit(float *centre, const int *offset, int last) {
  // ie: scatter
#pragma omp parallel for
  for (int i = last; i >= 0; i -= 2) {
#pragma omp atomic
    centre[offset[i]] += (float)(i % 5);
  }
}

int main(void) {
  static int offset[N];
  static float line[2 * Half + 1];
  fillIndex(offset, N, 2 * Half + 1, 9);
  for (int i = 0; i < N; ++i)
    offset[i] -= Half;
  for (int step = 0; step < 8; ++step)
    deposit(line + Half, offset, N - 1);
  CHECKSUM(line, 2 * Half + 1);
  return 0;
}

// RUN: %check %s %t

// The program takes over every descriptor, the runtime's among them.
#define _GNU_SOURCE
#include "case.h"
#include <unistd.h>

enum { N = 8000, M = 400 };

int main(void) {
  static int idx[N];
  static long y[M];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 6; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += i;
    }
    for (int number = 3; number < 256 && step == 1; ++number)
      dup2(1, number);
  }
  for (int number = 3; number < 256; ++number)
    y[0] += close(number);
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

// The last term of a locked sum reads the element itself, under another name.
#include "case.h"

enum { N = 1000, M = 4096 };
static int idx[N];
static long y[M];

void grow(long *to, const long *from) {
// ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp critical
    to[idx[i]] = to[idx[i]] + 1 + from[idx[i]];
  }
}

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 6; ++step) {
    grow(y, y);
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

// An ISO C graph search calls its frontier open, and gathers from it.
// Flags: -rdynamic
#include "case.h"
enum { N = 60000, M = 1 << 18 };
static int idx[N], reached[N];
int open[M];
int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
    for (int i = step; i < N; i += 8)
      open[idx[i]] = step + 1;
// ie: gather
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      reached[i] += open[idx[i]];
  }
  CHECKSUM(reached, N);
}

// RUN: %check %s %t

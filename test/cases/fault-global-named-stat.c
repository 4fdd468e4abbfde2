// An ISO C program keeps its statistics in a global named stat.
// Flags: -rdynamic
#include "case.h"
enum { N = 20000, M = 500 };
static int idx[N];
long stat[M];
int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      stat[idx[i]] += 1;
    }
  }
  CHECKSUM(stat, M);
}

// RUN: %check %s %t

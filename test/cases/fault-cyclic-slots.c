// Under schedule(static, 1), slot i % 2 belongs to one thread, and needs no guard.
#include "case.h"
enum { N = 4096, M = 512 };
static int idx[N];
static double y[M];
static long visits[2];
int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for schedule(static, 1) num_threads(2)
    for (int i = 0; i < 16 * N; ++i) {
      visits[i % 2] = visits[i % 2] * 3 % 1000003 + i;
#pragma omp atomic
      y[idx[i % N]] += 1;
    }
  }
  CHECKSUM(y, M);
  CHECKSUM(visits, 2);
}

// RUN: %check %s %t

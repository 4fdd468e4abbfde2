// A maximum under a critical section writes only when it improves. The
// saturated half of the target is on a read-only page.
#define _DEFAULT_SOURCE
#include "case.h"
#include <sys/mman.h>

enum { N = 8000, M = 2048 };
static int idx[N];

int main(void) {
  fillIndex(idx, N, M, 1);
  int *y = mmap(0, M * sizeof *y, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int k = 0; k < M / 2; ++k)
    y[k] = 1000000;
  mprotect(y, M / 2 * sizeof *y, PROT_READ);
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      const int offer = i + step;
#pragma omp critical
      if (offer > y[idx[i]])
        y[idx[i]] = offer;
    }
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

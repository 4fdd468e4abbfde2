// The source loses its upper half while the pointers, the bounds and the index
// array stay the same. Refreshing a replica from the old plan faults.
#define _DEFAULT_SOURCE
#include "case.h"
#include <sys/mman.h>

enum { N = 6000, Bytes = 1 << 16, Half = Bytes / sizeof(double) };

static int live = 2 * Half;

static void gather(double *y, const double *x, const int *idx) {
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    if (idx[i] < live)
      y[i] += x[idx[i]];
}

int main(void) {
  static int idx[N];
  static double y[N];
  double *x = mmap(NULL, 2 * Bytes, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (x == MAP_FAILED)
    return 1;
  fillIndex(idx, N, live, 1);
  for (int step = 0; step < 10; ++step) {
    if (step == 5) {
      live = Half;
      if (mprotect(x + Half, Bytes, PROT_NONE))
        return 1;
    }
    fillValues(x, live, step);
    gather(y, x, idx);
  }
  CHECKSUM(y, N);
  return munmap(x, 2 * Bytes);
}

// RUN: %check %s %t

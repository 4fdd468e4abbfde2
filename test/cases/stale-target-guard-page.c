// The target shrinks at the same address, and its old tail becomes a guard. A
// merge of every planned block, even one that adds zeros, faults.
#define _DEFAULT_SOURCE
#include "case.h"
#include <sys/mman.h>

enum { N = 6000, Bytes = 1 << 16, Half = Bytes / sizeof(double) };

static void scatter(double *y, const int *idx) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += i % 4 + 1;
  }
}

int main(void) {
  static int idx[N];
  double *y = mmap(NULL, 2 * Bytes, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (y == MAP_FAILED)
    return 1;
  fillIndex(idx, N, 2 * Half, 1);
  for (int step = 0; step < 10; ++step) {
    if (step == 5) {
      CHECKSUM(y, 2 * Half);
      for (int i = 0; i < N; ++i)
        idx[i] %= Half;
      if (mprotect(y + Half, Bytes, PROT_NONE))
        return 1;
    }
    scatter(y, idx);
  }
  CHECKSUM(y, Half);
  return munmap(y, 2 * Bytes);
}

// RUN: %check %s %t

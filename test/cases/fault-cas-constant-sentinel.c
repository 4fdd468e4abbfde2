// Links lead to labels or to a constant sentinel, which a compare-and-swap
// maximum reads but never improves.
#include "case.h"

enum { N = 20000, M = 1024 };
static int idx[N];
static const int outside = 1 << 30;
static int y[M], *label[M];

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int k = 0; k < M; ++k)
    label[k] = k % 16 ? &y[k] : (int *)&outside;
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      int *cell = label[idx[i]];
      const int offer = i + step;
      int old;
      do
        old = __atomic_load_n(cell, __ATOMIC_RELAXED);
      while (old < offer && !__sync_bool_compare_and_swap(cell, old, offer));
    }
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

// Two units share the instance `sweep<false>`, and only one has `sweep<true>`,
// so their executors have different numbers of targets.
// Second unit: -DSECOND_UNIT
#include "case.h"

template <bool Counts>
inline void sweep(const int *idx, int n, double *y, long *seen) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    if constexpr (Counts) {
#pragma omp atomic
      seen[idx[i]] += 1;
    }
#pragma omp atomic
    y[idx[i]] += 1;
  }
}
void other(const int *idx, int n, double *y, long *seen);

#ifdef SECOND_UNIT
void other(const int *idx, int n, double *y, long *seen) {
  sweep<true>(idx, n, y, seen);
  sweep<false>(idx, n, y, seen);
}
#else
int main() {
  static int idx[100000];
  static double y[500];
  static long seen[500];
  fillIndex(idx, 100000, 500, 1);
  for (int step = 0; step < 8; ++step) {
    sweep<false>(idx, 100000, y, seen);
    other(idx, 100000, y, seen);
  }
  printf("%ld %.0f\n", seen[7], y[7]);
}
#endif

// RUN: %check %s %t

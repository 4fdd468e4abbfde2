// Two targets are distinct at first, then equal, then shifted by a few
// elements. Owners chosen for each target separately update one element without
// atomics.
#include "case.h"

enum { N = 6000, M = 3000 };

static void exchange(long *gain, long *loss, const int *to, const int *from) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    gain[to[i]] += i;
#pragma omp atomic
    loss[from[i]] -= 3;
  }
}

int main(void) {
  static int to[N], from[N];
  static long a[M + 5], b[M];
  for (int i = 0; i < N; ++i) {
    to[i] = i / 2;
    from[i] = (i / 2 + M / 2) % M;
  }
  for (int step = 0; step < 12; ++step)
    exchange(a, step < 4 ? b : step < 8 ? a : a + 5, to, from);
  CHECKSUM(a, M + 5);
  CHECKSUM(b, M);
  return 0;
}

// RUN: %check %s %t

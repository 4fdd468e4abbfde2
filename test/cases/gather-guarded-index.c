// A wild index sits behind a condition, and feeds a second index. Looking ahead
// to prefetch value[slot[key[i + d]]] loads from a wild address.
#include "case.h"

enum { N = 5000, M = 1500, Wild = 0x7ffffff0 };

int main(void) {
  static int key[N], present[N], slot[M];
  static double value[M], out[N];
  fillIndex(key, N, M, 1);
  fillIndex(present, N, 3, 2);
  fillIndex(slot, M, M, 3);
  for (int i = 0; i < N; ++i)
    if (!present[i])
      key[i] = Wild;
  for (int step = 0; step < 8; ++step) {
    fillValues(value, M, step);
    // ie: gather
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      out[i] += present[i] ? value[slot[key[i]]] : -1;
  }
  CHECKSUM(out, N);
  return 0;
}

// RUN: %check %s %t

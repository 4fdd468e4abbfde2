// Each update captures the old count to claim a slot. With private counts, two
// threads claim the same slot and others are never claimed.
#include "case.h"

enum { N = 4000, M = 50 };

int main(void) {
  static int idx[N], size[M], next[M], claimed[N];
  fillIndex(idx, N, M, 1);
  for (int i = 0; i < N; ++i)
    ++size[idx[i]];
  for (int step = 0; step < 8; ++step) {
    next[0] = 0;
    for (int j = 1; j < M; ++j)
      next[j] = next[j - 1] + size[j - 1];
    // ie: observed-update
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      int slot;
#pragma omp atomic capture
      slot = next[idx[i]]++;
      claimed[slot] += idx[i] + step + 1;
    }
  }
  CHECKSUM(claimed, N);
  return 0;
}

// RUN: %check %s %t

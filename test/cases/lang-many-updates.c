// So many updates that each calls out for its slot.
#include "case.h"

enum { N = 200, M = 400, Updates = 256 };

#define ONE(k) _Pragma("omp atomic") y[idx[Updates * i + (k)]] += (k);
#define FOUR(k) ONE(k) ONE(k + 1) ONE(k + 2) ONE(k + 3)
#define SIXTEEN(k) FOUR(k) FOUR(k + 4) FOUR(k + 8) FOUR(k + 12)
#define MANY(k) SIXTEEN(k) SIXTEEN(k + 16) SIXTEEN(k + 32) SIXTEEN(k + 48)

int main(void) {
  static int idx[N * Updates];
  static long y[M];
  fillIndex(idx, N * Updates, M, 1);
  for (int step = 0; step < 6; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      MANY(0) MANY(64) MANY(128) MANY(192)
    }
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t
// RUN: ie-rewrite %s | grep -q IE_UPDATE_BY_CALL

// So many updates that each is made by a call.
#include "case.h"

enum { N = 200, M = 400, Updates = 256 };

#define ONE(k) _Pragma("omp atomic") y[idx[Updates * i + (k)]] += (k);
#define FOUR(k) ONE(k) ONE(k + 1) ONE(k + 2) ONE(k + 3)
#define SIXTEEN(k) FOUR(k) FOUR(k + 4) FOUR(k + 8) FOUR(k + 12)
#define MANY(k) SIXTEEN(k) SIXTEEN(k + 16) SIXTEEN(k + 32) SIXTEEN(k + 48)

int main(void) {
  static int idx[N * Updates];
  static long y[M];
  static double reals[M];
  static unsigned counts[M];
  static int bits[M];
  fillIndex(idx, N * Updates, M, 1);
  for (int step = 0; step < 6; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      MANY(0) MANY(64) MANY(128) MANY(192);
#pragma omp atomic
      reals[idx[i]] -= i - 1;
#pragma omp atomic
      counts[idx[i]]--;
#pragma omp atomic
      bits[idx[i]] ^= i;
    }
  }
  CHECKSUM(y, M);
  CHECKSUM(reals, M);
  CHECKSUM(counts, M);
  CHECKSUM(bits, M);
  return 0;
}

// RUN: %check %s %t
// RUN: ie-rewrite %s > %t.c && grep -q IE_UPDATE_BY_CALL %t.c && grep -q IE_SUM_BY_CALL %t.c

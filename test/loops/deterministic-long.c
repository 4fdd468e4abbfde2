// Chunks cannot be widened for over 2^29 iterations, so such a loop is named.
// RUN: ie-wrap gcc -O2 -fopenmp %s -o %t
// RUN: env IE_DETERMINISTIC=1 %t 2>&1 | FileCheck %s
#include <stdio.h>

int main(void) {
  static int idx[8] = {0, 1, 0, 1, 1, 1, 0, 1};
  static long y[2];
  // CHECK: long.c:[[@LINE+1]]: updates stay unordered: it has too many
#pragma omp parallel for schedule(static, 4096)
  for (long i = 0; i < (1L << 29) + 1; ++i)
    if (i % (1L << 20) < 8) {
#pragma omp atomic
      y[idx[i % 8]] += 1;
    }
  // CHECK: 1537 2560
  printf("%ld %ld\n", y[0], y[1]);
  return 0;
}

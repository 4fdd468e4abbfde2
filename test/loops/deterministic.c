// Inexact sums have the serial loop's bits at any thread count and schedule.
// RUN: gcc -O2 -ffp-contract=off -I%S/../cases %s -o %t.serial && %t.serial > %t.bits
// RUN: ie-wrap gcc -O2 -ffp-contract=off -fopenmp -I%S/../cases %s -o %t.gcc
// RUN: ie-wrap clang -O2 -ffp-contract=off -fopenmp -I%S/../cases %s -o %t.clang
// RUN: bash -ec 'for p in "$0".gcc "$0".clang; do for n in 1 2 3 8; do for m in 1G 0; do \
// RUN:   IE_DETERMINISTIC=1 IE_MEMORY_LIMIT=$m OMP_NUM_THREADS=$n "$p" | diff - "$0".bits; \
// RUN:   done; done; done' %t
// RUN: env IE_DETERMINISTIC=1 %t.gcc 2>&1 >/dev/null | FileCheck %s

#include "case.h"

enum { N = 20000, M = 50 };
static int idx[N];
static double y[M];
static float narrow[M];
static long counts[M];

static void orphaned(void) {
#pragma omp for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] -= 0.3 / (i + 1);
  }
  // CHECK: deterministic.c:[[@LINE+1]]: updates stay unordered: its threads cannot be made to meet
#pragma omp for nowait
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    counts[idx[i]] += i;
  }
  // CHECK-NOT: unordered
}

int main(void) {
  fillIndex(idx, N, M, 1);
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += 1.0 / (i + 1);
  }
#pragma omp parallel for schedule(dynamic, 16)
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += 7.0 / (i + 3);
  }
#pragma omp parallel for schedule(static, 16)
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    narrow[idx[i]] += 0.1 * i;
  }
#pragma omp parallel
  orphaned();
  CHECKSUM(y, M);
  CHECKSUM(narrow, M);
  CHECKSUM(counts, M);
  return 0;
}

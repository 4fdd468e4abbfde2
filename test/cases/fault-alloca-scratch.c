// A kernel uses the common atomic helper on scratch memory from alloca.
#include "case.h"
#include <alloca.h>

enum { N = 2000, M = 4096 };
static int idx[N];
static long y[M];

static void add(long *to, long amount) {
#pragma omp atomic
  *to += amount;
}

__attribute__((noinline)) static void cell(int i) {
  long *bins = alloca(64 * sizeof *bins);
  for (int k = 0; k < 64; ++k)
    bins[k] = 0;
  for (int k = 0; k < 64; ++k)
    add(&bins[idx[(i + k) % N] % 64], 1000);
  add(&y[idx[i]], bins[0]);
}

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: private-target
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      cell(i);
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

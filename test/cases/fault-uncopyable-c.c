// An old-style definition, a literal with no lasting address, and a function
// for another processor.
// REQUIRES: x86
// Flags: -Wno-deprecated-non-prototype -Wno-unknown-warning-option
#include "case.h"

enum { N = 4000, M = 100 };
static int idx[N];

static void add(y, k) long *y;
int k;
{
#pragma omp atomic
  y[k] += 1;
}

static void step(long *y, const long *x) {
  // ie: closed-callee
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    add(y, idx[i]);
  // ie: may-alias
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    const long amount = *(i % 2 ? (long[]){i, 1} : x);
#pragma omp atomic
    y[idx[i]] += amount;
  }
}

__attribute__((target("arch=x86-64"))) static void oldest(long *y) {
  // ie: not-copyable
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += 1;
  }
}

int main(void) {
  static long y[M], x[1] = {5};
  fillIndex(idx, N, M, 1);
  for (int round = 0; round < 6; ++round) {
    step(y, x);
    oldest(y);
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

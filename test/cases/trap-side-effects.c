// The index and the value each come from a call that counts, and the index
// array is volatile. A dry-run inspector, or a macro that repeats them, counts
// twice.
#include "case.h"

enum { N = 4000, M = 500 };

static volatile int idx[N];
static int indexCalls[N], valueCalls[N];

static int nextIndex(int i) {
  ++indexCalls[i];
  return idx[i];
}

static long nextValue(int i) { return ++valueCalls[i] + i; }

int main(void) {
  static long y[M];
  unsigned seed = 1;
  for (int i = 0; i < N; ++i)
    idx[i] = nextRandom(&seed, M);
  for (int step = 0; step < 8; ++step) {
    // ie: synchronises
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[nextIndex(i)] += nextValue(i);
    }
  }
  CHECKSUM(y, M);
  CHECKSUM(indexCalls, N);
  CHECKSUM(valueCalls, N);
  return 0;
}

// RUN: %check %s %t

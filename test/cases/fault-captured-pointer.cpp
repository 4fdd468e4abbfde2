// A lambda's init-capture starts at the target, and is later pointed elsewhere.
#include "case.h"

enum { N = 8000, M = N };
static int idx[N];
static double y[M];
static double out[N];
static double spare[M];

int main() {
  for (int i = 0; i < N; ++i)
    idx[i] = (int)(i * 7919L % N);
  auto sweep = [view = &y[0]](int step) mutable {
    if (step == 6)
      view = spare;
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += 1 + i % 3;
      out[i] += view[idx[i]];
    }
  };
  for (int step = 0; step < 8; ++step) {
    sweep(step);
  }
  CHECKSUM(y, M);
  CHECKSUM(out, N);
}

// RUN: %check %s %t

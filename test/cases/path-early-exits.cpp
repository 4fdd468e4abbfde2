// Serial loops are left by throw, return and goto, and one is entered by goto.
// A flag must not stay set, and a jump may not cross a guard's initialization.
#include "case.h"

constexpr int N = 3000, M = 500;
static int idx[N];
static long y[M];

static void scatter(int step) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += i + step;
  }
}

static int runUntil(int last, bool throws) {
  for (int step = 0;; ++step) {
    scatter(step);
    if (step == last && throws)
      throw step;
    if (step == last)
      return step;
  }
}

int main() {
  fillIndex(idx, N, M, 1);
  int step = 0;
  try {
    runUntil(3, true);
  } catch (int last) {
    step = last + runUntil(3, false);
  }
  if (step == 6)
    goto resume;
  while (step < 100) {
    scatter(step);
  resume:
    if (++step == 10)
      goto done;
  }
done:
  scatter(step);
  CHECKSUM(y, M);
}

// RUN: %check %s %t

// One kernel is called from a serial loop, then from a parallel loop, tasks and
// sections, all on one target. Concurrent calls must not share a plan.
#include "case.h"

enum { N = 3000, M = 300 };

static int idx[N];
static long y[M];

static void scatter(int weight) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += weight + i;
  }
}

static void relay(int weight) { scatter(weight); }

int main(void) {
  fillIndex(idx, N, M, 2);
  for (int step = 0; step < 6; ++step)
    relay(step);
  for (int step = 0; step < 3; ++step) {
#pragma omp parallel for
    for (int part = 0; part < 6; ++part)
      relay(part);
#pragma omp parallel
#pragma omp single
    for (int part = 0; part < 6; ++part) {
#pragma omp task
      relay(10 * part);
    }
#pragma omp parallel sections
    {
#pragma omp section
      relay(100);
#pragma omp section
      relay(200);
    }
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

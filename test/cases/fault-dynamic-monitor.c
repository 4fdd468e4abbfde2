// Iteration 0 of a dynamic gather waits until the other threads have done the rest.
#include "case.h"

enum { N = 8000, M = 4096 };
static int idx[N];
static double y[M], out[N];

int main(void) {
  fillIndex(idx, N, M, 1);
  fillValues(y, M, 2);
  for (int step = 0; step < 8; ++step) {
    int done = 0;
// ie: gather
#pragma omp parallel for schedule(dynamic, 1) num_threads(3)
    for (int i = 0; i < N; ++i) {
      for (int seen = 0; i == 0 && seen < N - 1;) {
#pragma omp atomic read
        seen = done;
      }
      out[i] += y[idx[i]];
#pragma omp atomic
      done += 1;
    }
  }
  CHECKSUM(out, N);
}

// RUN: %check %s %t

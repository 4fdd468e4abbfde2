// Thread 0 polls progress with a maximum under the lock, and then joins the loop.
#include "case.h"

enum { N = 4000, M = 4096 };
static int idx[N];
static double y[M];

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
    int done = 0;
#pragma omp parallel num_threads(3) shared(done)
    {
#pragma omp master
      for (int seen = 0; seen < N / 2;) {
#pragma omp critical
        if (done > seen)
          seen = done;
      }
// ie: needs-barrier
#pragma omp for schedule(dynamic, 64)
      for (int i = 0; i < N; ++i) {
#pragma omp critical
        {
          y[idx[i]] += 1;
          done += 1;
        }
      }
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

// A scope guard's destructor, after a barrier, waits for another thread's update.
#include "case.h"
#include <omp.h>
enum { N = 4096, M = 512 };
static int idx[N];
static int y[M];
struct Monitor {
  int goal;
  ~Monitor() {
    for (int seen = 0; omp_get_thread_num() == 0 && seen < goal;) {
#pragma omp atomic read
      seen = y[0];
    }
  }
};
int main() {
  fillIndex(idx, N, M, 1);
  idx[N - 1] = 0;
  for (int step = 0; step < 8; ++step) {
    y[0] = 0;
#pragma omp parallel num_threads(2)
    {
      {
        Monitor monitor{1};
#pragma omp barrier
      }
// ie: scatter
#pragma omp for schedule(static)
      for (int i = 0; i < N; ++i) {
#pragma omp atomic
        y[idx[i]] += 1;
      }
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

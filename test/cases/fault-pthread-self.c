// An iteration asks pthread_self whether it runs on the initial thread.
#include "case.h"
#include <pthread.h>
enum { N = 4096, M = 512 };
static int idx[N];
static double y[M];
int main(void) {
  fillIndex(idx, N, M, 1);
  const pthread_t first = pthread_self();
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for schedule(static, 4) num_threads(2)
    for (int i = 0; i < N; ++i) {
      const int weight = pthread_self() == first ? 1 : 2;
#pragma omp atomic
      y[idx[i]] += weight;
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

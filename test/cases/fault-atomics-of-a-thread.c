// A thread outside the team updates the target with atomics of its own.
#include "case.h"
#include <pthread.h>

enum { N = 40000, M = 4 };
static long y[M], rounds;
static int stops;

static void *count(void *unused) {
  for (; !__atomic_load_n(&stops, __ATOMIC_ACQUIRE); ++rounds)
    __atomic_fetch_add(&y[rounds % M], 1, __ATOMIC_RELAXED);
  return unused;
}

int main(void) {
  static int idx[N];
  fillIndex(idx, N, M, 1);
  pthread_t thread;
  pthread_create(&thread, NULL, count, NULL);
  for (int step = 0; step < 20; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += 1;
    }
  }
  __atomic_store_n(&stops, 1, __ATOMIC_RELEASE);
  pthread_join(thread, NULL);
  printf("%ld\n", y[0] + y[1] + y[2] + y[3] - rounds);
  return 0;
}

// RUN: %check %s %t

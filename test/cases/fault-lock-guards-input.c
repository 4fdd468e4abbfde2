// A background thread moves weight between two inputs under the lock that the
// loop takes, so the loop always reads the same sum. It never uses the target.
#include "case.h"
#include <omp.h>
#include <pthread.h>

enum { N = 3000, M = 500 };
static omp_lock_t lock;
static int share[32] = {10}, stops;

static void *rebalance(void *unused) {
  for (int ends = 0, by = 1; !ends; by = -by) {
    omp_set_lock(&lock);
    share[0] -= by;
    share[31] += by;
    ends = stops;
    omp_unset_lock(&lock);
  }
  return unused;
}

int main(void) {
  static int idx[N];
  static long y[M];
  fillIndex(idx, N, M, 1);
  omp_init_lock(&lock);
  pthread_t thread;
  pthread_create(&thread, NULL, rebalance, NULL);
  for (int step = 0; step < 8; ++step) {
    // ie: original
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      omp_set_lock(&lock);
      y[idx[i]] += share[0] + share[31];
      omp_unset_lock(&lock);
    }
  }
  omp_set_lock(&lock);
  stops = 1;
  omp_unset_lock(&lock);
  pthread_join(thread, NULL);
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

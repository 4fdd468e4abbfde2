// Regions whose threads split the work by their numbers.
#include "case.h"
#include <omp.h>

enum { N = 8000, M = 400 };
static int idx[N];
static long y[M], out[N];

static int rank(void) { return omp_get_thread_num(); }
static void meet(void) {
#pragma omp barrier
}

static long step(long *to, const long *from, int stride) {
  long total = 0;
  // ie: scatter
#pragma omp parallel firstprivate(stride) reduction(+ : total)
  {
    stride *= omp_get_num_threads();
    for (int i = rank(); i < N; i += stride) {
#pragma omp atomic
      to[idx[i]] += i;
      total += idx[i];
    }
  }
  // ie: scatter
#pragma omp parallel num_threads(3) reduction(+ : to[ : M])
  for (int i = rank(); i < N; i += omp_get_num_threads())
    to[idx[i]] += 1;
  // ie: gather
#pragma omp parallel
  {
    const int team = omp_get_num_threads(), last = N * (rank() + 1) / team;
    for (int i = N * rank() / team; i < last; ++i)
      out[i] += from[idx[i]];
  }
  // ie: unknown-construct
#pragma omp parallel
  {
    for (int i = rank(); i < N; i += omp_get_num_threads()) {
#pragma omp atomic
      to[idx[i]] += 1;
    }
    meet();
    if (rank() == 0)
      total += from[0];
  }
  return total;
}

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int round = 0; round < 6; ++round)
    printf("%ld\n", step(y, y, 1));
  CHECKSUM(out, N);
  return 0;
}

// RUN: %check %s %t

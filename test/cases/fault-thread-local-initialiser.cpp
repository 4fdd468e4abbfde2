// The first use of a thread-local variable, late in the loop, reads the target.
#include "case.h"

enum { N = 4000, M = 100 };
static int idx[N];
static long y[M], seen;
static thread_local long first = __atomic_load_n(&y[0], __ATOMIC_RELAXED);

int main() {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 6; ++step) {
    // ie: synchronises
#pragma omp parallel for num_threads(1)
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += 1;
      if (step == 4 && i == N - 1)
        seen = first;
    }
  }
  printf("%ld\n", seen);
}

// RUN: %check %s %t

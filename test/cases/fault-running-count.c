// Under schedule(static, 8), each thread samples every tenth of its own events.
#include "case.h"
enum { N = 20000, M = 500 };
static int idx[N], y[M];
int main(void) {
  fillIndex(idx, N, M, 1);
  long events = 0;
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for num_threads(3) schedule(static, 8)                    \
    reduction(+ : events)
    for (int i = 0; i < N; ++i) {
      if (++events % 10 == 0) {
#pragma omp atomic
        y[idx[i]] += 1;
      }
    }
  }
  printf("%ld\n", events);
  CHECKSUM(y, M);
}

// RUN: %check %s %t

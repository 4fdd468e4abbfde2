// Another thread reads a private variable, under the lock that guards its writes.
#include "case.h"
#include <omp.h>

enum { N = 20000, M = 1024 };
struct Balance {
  long in, out;
};
static struct Balance *balances[64];
static int idx[N];
static long y[M];

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
#pragma omp parallel
    {
      struct Balance mine = {0, 0};
      balances[omp_get_thread_num()] = &mine;
#pragma omp barrier
      const struct Balance *first = balances[0];
// ie: lock-guards-more
#pragma omp for
      for (int i = 0; i < N; ++i) {
#pragma omp critical
        {
          y[idx[i]] += 1 + first->in - first->out;
          mine.in += 1;
          mine.out += 1;
        }
      }
    }
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

// A worklist from a factory function is filled under the same lock as the update.
#include "case.h"

enum { N = 200000, M = 1000 };
static int idx[N];
static double y[M];
struct Worklist {
  int count, items[N];
};
static Worklist *makeWorklist() { return new Worklist(); }

int main() {
  fillIndex(idx, N, M, 1);
  Worklist *work = makeWorklist();
  for (int step = 0; step < 8; ++step) {
// ie: lock-guards-more
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp critical
      {
        y[idx[i]] += 2;
        work->items[work->count++ % N] = 1;
      }
    }
  }
  printf("%d\n", work->count);
  CHECKSUM(y, M);
  delete work;
}

// RUN: %check %s %t

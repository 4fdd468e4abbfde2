// Late calls pass the target as the source, then as the index array. Each
// iteration reads back its own element, so the update must not be deferred.
#include "case.h"

enum { N = 3000, Shared = 64, Size = N + Shared };

static void relax(int *y, const int *own, const int *x, const int *bucket) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    const int j = own[i];
#pragma omp atomic
    y[j] += 1;
    const int amount = x[j], k = N + bucket[j] % Shared;
#pragma omp atomic
    y[k] += amount;
  }
}

int main(void) {
  static int y[Size], x[Size], bucket[Size], own[N];
  for (int i = 0; i < N; ++i)
    own[i] = 7 * i % N;
  fillIndex(y, N, 100, 1);
  fillIndex(x, N, 100, 2);
  fillIndex(bucket, N, Shared, 3);
  for (int step = 0; step < 10; ++step)
    relax(y, own, step == 5 || step == 6 ? y : x, step >= 8 ? y : bucket);
  CHECKSUM(y, Size);
  return 0;
}

// RUN: %check %s %t

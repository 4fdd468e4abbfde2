// Updates of C11's atomic objects.
#include "case.h"
#include <stdatomic.h>

enum { N = 6000, M = 300, Width = 20 };
static int idx[N];
static atomic_int counts[M];
static _Atomic unsigned char bytes[M];
static _Atomic long rows[M * Width];
static volatile atomic_int watched[M];
static int places[N];

static void step(atomic_int *y) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    y[idx[i]] += i;
    --y[idx[N - 1 - i]];
  }
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    atomic_fetch_sub_explicit(&y[idx[i]], i % 5, memory_order_relaxed);
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    atomic_fetch_xor(bytes + idx[i], i);
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    for (int c = 0; c < Width; ++c)
      rows[idx[i] * Width + c] += i - c;
  // ie: observed-update
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    places[i] = atomic_fetch_add(&y[idx[i]], 1);
  // ie: synchronises
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    places[i] = y[idx[i]];
  // ie: synchronises
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    watched[idx[i]] += 2;
  // ie: synchronises
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    y[idx[i]] += 1;
    places[i] = y[idx[i]];
  }
}

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int round = 0; round < 6; ++round)
    step(counts);
  long sum = 0;
  for (int k = 0; k < M; ++k)
    sum = (3 * sum + counts[k] + bytes[k] + watched[k]) % 1000003;
  for (int k = 0; k < M * Width; ++k)
    sum = (3 * sum + rows[k]) % 1000003;
  printf("%ld\n", sum);
  return 0;
}

// RUN: %check %s %t

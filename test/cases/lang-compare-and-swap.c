// Updates that are spelled as compare-and-swap loops, and loops that only look so.
// Flags: -fno-strict-aliasing
#include "case.h"
#include <string.h>

enum { N = 4000, M = 100 };
static int idx[N];
static long y[M], low[M], out[N];
static short narrow[M];
static double real[M];

static inline void addReal(double *to, double value) {
  union {
    double real;
    long bits;
  } old, next;
  do {
    old.real = *(volatile double *)to; // Or GCC may load it twice.
    next.real = old.real + value;
  } while (!__sync_bool_compare_and_swap((long *)to, old.bits, next.bits));
}

static void updates(int step) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    long old;
    do
      old = y[idx[i]];
    while (!__sync_bool_compare_and_swap(&y[idx[i]], old, old + i));
  }
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    long *const p = &y[idx[i]];
    long old = *p, assumed;
    const int amount = i % 7;
    do {
      assumed = old;
      old = __sync_val_compare_and_swap(p, assumed, assumed - amount);
    } while (assumed != old);
  }
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    short old = __atomic_load_n(&narrow[idx[i]], __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&narrow[idx[i]], &old, (short)(old ^ i),
                                        1, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED)) {
    }
  }
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    double old, next;
    __atomic_load(&real[idx[i]], &old, __ATOMIC_RELAXED);
    do
      next = old + 0.5 * i;
    while (!__atomic_compare_exchange(&real[idx[i]], &old, &next, 0,
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  }
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    addReal(&real[idx[i]], i);
  }
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    double seen;
    long old = __atomic_load_n((long *)&real[idx[i]], __ATOMIC_RELAXED), next;
    for (;;) {
      memcpy(&seen, &old, sizeof seen);
      seen = seen + 1;
      memcpy(&next, &seen, sizeof next);
      if (__atomic_compare_exchange_n((long *)&real[idx[i]], &old, next, 1,
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        break;
    }
  }
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    const long offer = -i * step;
    long old = __atomic_load_n(&low[idx[i]], __ATOMIC_RELAXED);
    while (offer < old &&
           !__atomic_compare_exchange_n(&low[idx[i]], &old, offer, 1,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
  }
}

static void others(void) {
// The old value is used.
// ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    long old;
    do
      old = y[idx[i]];
    while (!__sync_bool_compare_and_swap(&y[idx[i]], old, old + 1));
    out[i] += old < -1000000000;
  }
// The bits of a real are added as an integer.
// ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    long old;
    do
      old = *(long *)&real[idx[i]];
    while (!__sync_bool_compare_and_swap((long *)&real[idx[i]], old, old + 1));
  }
// The operand uses the old value.
// ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    long old;
    do
      old = y[idx[i]];
    while (!__sync_bool_compare_and_swap(&y[idx[i]], old, old + (old & 3)));
  }
}

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 6; ++step)
    updates(step);
  for (int step = 0; step < 6; ++step)
    others();
  CHECKSUM(y, M);
  CHECKSUM(low, M);
  CHECKSUM(narrow, M);
  CHECKSUM(real, M);
  CHECKSUM(out, N);
  return 0;
}

// RUN: %check %s %t

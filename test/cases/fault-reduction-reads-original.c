// Under an array reduction, another name for the array shows its old values.
// With one thread there is no race with the final combination.
#include "case.h"

enum { N = 50000, M = 500 };

static void sweep(long *y, const long *x, const int *to, const int *from) {
  // ie: original
#pragma omp parallel for num_threads(1) reduction(+ : y[ : M])
  for (int i = 0; i < N; ++i)
    y[to[i]] += x[from[i]] % 3 + 1;
}

int main(void) {
  static int to[N], from[N];
  static long y[M];
  fillIndex(to, N, M, 1);
  fillIndex(from, N, M, 2);
  for (int step = 0; step < 8; ++step)
    sweep(y, y, to, from);
  printf("%ld\n", y[7]);
  return 0;
}

// RUN: %check %s %t

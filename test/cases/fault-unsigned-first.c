// The loop starts at `-halo` with an unsigned `halo`, and reads the element that
// it has just updated through a second pointer.
#include "case.h"

enum { N = 50000 };

static long sweep(long *y, const long *x, const int *place, unsigned halo) {
  long total = 0;
  // ie: scatter
#pragma omp parallel for reduction(+ : total)
  for (int i = -halo; i < N - 2; ++i) {
#pragma omp atomic
    y[place[i]] += 1;
    total += x[i];
  }
  return total;
}

int main(void) {
  static int place[N];
  static long y[N];
  for (int i = 0; i < N; ++i)
    place[i] = i - 2;
  long total = 0;
  for (int step = 0; step < 8; ++step)
    total += sweep(y + 2, y + 2, place + 2, 2);
  printf("%ld\n", total);
  return 0;
}

// RUN: %check %s %t

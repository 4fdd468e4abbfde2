// realloc shrinks the index array and the target, usually in place, and the
// freed tails are reused. A merge over the old extent corrupts the heap.
#include "case.h"
#include <stdlib.h>

static void scatter(double *y, const int *idx, int n) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
#pragma omp atomic
    y[idx[i]] += i % 6;
  }
}

int main(void) {
  int n = 6000, m = 4000;
  int *idx = malloc(n * sizeof *idx), *neighbour = NULL;
  double *y = calloc(m, sizeof *y);
  fillIndex(idx, n, m, 1);
  for (int step = 0; step < 10; ++step) {
    if (step == 5) {
      CHECKSUM(y, m);
      n = 2500;
      m = 300;
      idx = realloc(idx, n * sizeof *idx);
      y = realloc(y, m * sizeof *y);
      neighbour = malloc(5000 * sizeof *neighbour);
      fillIndex(idx, n, m, 2);
      fillIndex(neighbour, 5000, 1000, 3);
    }
    scatter(y, idx, n);
  }
  CHECKSUM(y, m);
  CHECKSUM(neighbour, 5000);
  free(neighbour);
  free(idx);
  free(y);
  return 0;
}

// RUN: %check %s %t

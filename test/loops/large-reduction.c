// An array reduction far larger than the stack runs, even once and in no loop.
// RUN: ie-wrap gcc -O2 -fopenmp %s -o %t
// RUN: bash -c 'ulimit -s 8192; "$0"' %t | FileCheck %s
// CHECK: 1000 1000

#include <stdio.h>
#include <stdlib.h>

int main(void) {
  const long bins = 1L << 23;
  double *y = calloc(bins, sizeof *y);
#pragma omp parallel for reduction(+ : y[ : bins])
  for (long i = 0; i < 2000; ++i)
    y[i % 2 * (bins - 1)] += 1;
  printf("%.0f %.0f\n", y[0], y[bins - 1]);
  free(y);
  return 0;
}

// A collapsed nest under default(none), with a continued pragma line. Generated
// variables must be listed, and nothing may go between the two loops.
#include "case.h"

enum { Rows = 3, Cols = 1500, M = 500 };

static void project(double *y, int (*idx)[Cols], int scale) {
  int i, j, target;
  // ie: scatter
#pragma omp parallel for collapse(2) default(none) shared(y, idx)              \
    firstprivate(scale) private(target)
  for (i = 0; i < Rows; ++i)
    for (j = 0; j < Cols; ++j) {
      target = idx[i][j];
#pragma omp atomic
      y[target] += scale * i + j;
    }
}

int main(void) {
  static int idx[Rows][Cols];
  static double y[M];
  for (int i = 0; i < Rows; ++i)
    fillIndex(idx[i], Cols, M, i);
  for (int step = 0; step < 8; ++step)
    project(y, idx, step);
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

// Updates at fixed distances share a check. Here the distances are not always
// what the text suggests, and the cells drift out of the planned range.
#include "case.h"

enum { N = 6000, WIDTH = 700, CELLS = 9000 };
static double grid[2 * CELLS];
static int cell[N];

static void deposit(double *y, int skew) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    double *p = y + cell[i];
    if (i % 7) {
#pragma omp atomic
      p[0] += 1;
    }
#pragma omp atomic
    p[-1] += 2;
#pragma omp atomic
    p[WIDTH] += 3;
    p += i % 3 * skew;
#pragma omp atomic
    p[1] += i % 5;
  }
}

int main(void) {
  for (int step = 0; step < 12; ++step) {
    fillIndex(cell, N, CELLS / 2 + step / 4 * 50, 1);
    deposit(grid + 1, step % 2 * CELLS / 4);
  }
  CHECKSUM(grid, 2 * CELLS);
}

// RUN: %check %s %t
// RUN: ie-rewrite %s | FileCheck %s
// CHECK: {{^ *}}IE_UPDATE_LEADING({{.*}}, -1, 700, ADD
// CHECK-COUNT-3: {{^ *}}IE_UPDATE_FOLLOWING(

// A transposed CSR product with empty rows and a dynamic schedule. The thread
// that ran a row during inspection need not be the one that runs it next.
#include "case.h"

enum { Rows = 2000, Cols = 3000, MaxLength = 6 };

static void multiplyTransposed(const int *start, const int *col,
                               const double *a, const double *x, double *y) {
  int i, j;
  // ie: scatter
#pragma omp parallel for private(j) schedule(dynamic, 16)
  for (i = 0; i < Rows; i++)
    for (j = start[i]; j < start[i + 1]; j++) {
#pragma omp atomic
      y[col[j]] += a[j] * x[i];
    }
}

int main(void) {
  static int start[Rows + 1], col[Rows * MaxLength];
  static double a[Rows * MaxLength], x[Rows], y[Cols];
  fillRows(start, Rows, MaxLength, 1);
  fillIndex(col, start[Rows], Cols, 2);
  fillValues(a, start[Rows], 3);
  for (int step = 0; step < 8; ++step) {
    fillValues(x, Rows, step);
    multiplyTransposed(start, col, a, x, y);
  }
  CHECKSUM(y, Cols);
  return 0;
}

// RUN: %check %s %t

// A CSR product whose source and result swap after each step. A replica tied
// to the first source, or rows balanced wrongly, gives the wrong product.
#include "case.h"

enum { Rows = 3000, MaxLength = 8 };

static void multiply(const int *start, const int *col, const long *x, long *y) {
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < Rows; ++i) {
    long sum = i % 3;
    for (int j = start[i]; j < start[i + 1]; ++j)
      sum += x[col[j]];
    y[i] = sum;
  }
}

int main(void) {
  static int start[Rows + 1], col[Rows * MaxLength];
  static long a[Rows], b[Rows];
  long *x = a, *y = b;
  fillRows(start, Rows, MaxLength, 1);
  fillIndex(col, start[Rows], Rows, 2);
  for (int step = 0; step < 12; ++step) {
    long *old = x;
    multiply(start, col, x, y);
    x = y;
    y = old;
  }
  CHECKSUM(x, Rows);
  return 0;
}

// RUN: %check %s %t

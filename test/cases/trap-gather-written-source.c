// The loop writes the array that it gathers from: each row reads fixed elements
// and the one it has just written. A replica made on entry has the old value.
#include "case.h"

enum { Rows = 2000, Fixed = 1000, Length = 4 };

int main(void) {
  static int col[Rows * Length];
  static double x[Fixed + Rows], out[Rows];
  fillIndex(col, Rows * Length, Fixed, 1);
  fillValues(x, Fixed, 2);
  for (int i = 0; i < Rows; i += 3)
    col[i * Length + 2] = Fixed + i;
  for (int step = 0; step < 8; ++step) {
    // ie: gather
#pragma omp parallel for
    for (int i = 0; i < Rows; ++i) {
      x[Fixed + i] = 10 * step + i;
      for (int j = i * Length; j < (i + 1) * Length; ++j)
        out[i] += x[col[j]];
    }
  }
  CHECKSUM(out, Rows);
  return 0;
}

// RUN: %check %s %t

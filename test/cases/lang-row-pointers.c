// One target is a double ** with a row table over one block, and the other a
// variable-length 2-D array. The table's own address is not the target's.
#include "case.h"

enum { N = 4000, Atoms = 600 };

static void viaTable(double **f, const int *idx) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    f[idx[i]][i % 3] += i % 7;
  }
}

static void viaArray(int width, double f[][width], const int *idx) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    f[idx[i]][i % width] -= i % 4;
  }
}

int main(void) {
  static int idx[N];
  static double block[Atoms][3], *rows[Atoms];
  fillIndex(idx, N, Atoms, 1);
  for (int j = 0; j < Atoms; ++j)
    rows[j] = block[Atoms - 1 - j];
  for (int step = 0; step < 8; ++step) {
    viaTable(rows, idx);
    viaArray(3, block, idx);
  }
  CHECKSUM(block, Atoms);
  return 0;
}

// RUN: %check %s %t

// Fortran style: the inner counter is a threadprivate global that a function reads.
#include "case.h"

enum { N = 8000, M = 16384 };
static int idx[N];
static double y[M];

static int corner;
#pragma omp threadprivate(corner)

static int node(int cell) { return idx[4 * cell + corner] / 4 * 4; }

int main(void) {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int cell = 0; cell < N / 4; ++cell) {
      for (corner = 0; corner < 4; ++corner) {
#pragma omp atomic
        y[node(cell) + corner] += 1;
      }
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

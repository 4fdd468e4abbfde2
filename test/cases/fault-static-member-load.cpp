// A constant member has no definition, and is read through an index.
#include "case.h"

enum { N = 20000, M = N };
static int idx[N];
static long y[M];
struct Cell {
  static const int corners = 4;
  long volume = 3;
};
static Cell cells[N];

int main() {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: gather
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      y[i] += cells[idx[i]].volume * cells[idx[i]].corners;
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

// Each copy would fail to compile, if it were made in the usual way.
#include "case.h"

enum { N = 4000, M = 100 };
static int idx[N];
static long y[M];

class Grid;
static void deposit(Grid &, int);
class Grid {
  long cells[M] = {};
  friend void deposit(Grid &, int);
};
static void deposit(Grid &grid, int k) {
#pragma omp atomic
  grid.cells[k] += 1;
}

struct Weights {
  static const long odd = 3;
};
typedef long Lanes __attribute__((vector_size(16)));

static void step(Grid &grid, Lanes *lanes, long *to, const long &even) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    deposit(grid, idx[i]);
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    to[idx[i]] += i % 2 ? +Weights::odd : even;
  }
  // ie: unsupported-update
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp critical
    lanes[idx[i]][1] += 1;
  }
}

int main() {
  static Grid grid;
  static Lanes lanes[M];
  fillIndex(idx, N, M, 1);
  for (int round = 0; round < 6; ++round)
    step(grid, lanes, y, 2);
  CHECKSUM(&grid, 1);
  CHECKSUM(lanes, M);
  CHECKSUM(y, M);
}

// RUN: %check %s %t

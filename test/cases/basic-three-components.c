// Pair forces on f[3 * j + k], added at one end and subtracted at the other.
// Both updates share one target, and a triple may straddle two blocks.
#include "case.h"

enum { Pairs = 3000, Atoms = 1100 };

static int first[Pairs], second[Pairs];
static double position[3 * Atoms], f[3 * Atoms];

static void addForces(void) {
  // ie: scatter
#pragma omp parallel for schedule(static)
  for (int p = 0; p < Pairs; ++p) {
    const int i = first[p], j = second[p];
    for (int k = 0; k < 3; ++k) {
      const double d = position[3 * j + k] - position[3 * i + k];
#pragma omp atomic
      f[3 * i + k] += d;
#pragma omp atomic
      f[3 * j + k] -= d;
    }
  }
}

int main(void) {
  fillIndex(first, Pairs, Atoms, 1);
  fillIndex(second, Pairs, Atoms, 2);
  for (int step = 0; step < 8; ++step) {
    fillValues(position, 3 * Atoms, step);
    addForces();
  }
  CHECKSUM(f, 3 * Atoms);
  return 0;
}

// RUN: %check %s %t

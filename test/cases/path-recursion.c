// A multigrid-like cycle recurses from inside its own serial loop. Analysis
// must terminate, and an inner return must not clear the outer loop's flag.
#include "case.h"

enum { N = 4000, M = 600, Levels = 3 };

static int idx[Levels][N];
static long y[Levels][M];

static void smooth(int level) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N >> level; ++i) {
#pragma omp atomic
    y[level][idx[level][i]] += i + level;
  }
}

static void cycle(int level) {
  if (level == Levels)
    return;
  for (int sweep = 0; sweep < (level == 0 ? 4 : 1); ++sweep) {
    smooth(level);
    cycle(level + 1);
    smooth(level);
  }
}

int main(void) {
  for (int level = 0; level < Levels; ++level)
    fillIndex(idx[level], N, M >> level, level);
  cycle(0);
  CHECKSUM(y, Levels);
  return 0;
}

// RUN: %check %s %t

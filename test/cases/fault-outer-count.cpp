// Asking an outer loop's count before it starts would crash, or throw too soon.
#include "case.h"
#include <stdexcept>
#include <vector>

enum { N = 20000, M = 1024 };
static int idx[N], level = 1 << 28;
static const int lastLevels[9] = {8, 8, 8, 8, 8, 8, 8, 8, 8};
static long y[M];
static int lastLevel() { return lastLevels[level]; }
struct Start {
  operator int() const { return 0; }
  explicit operator unsigned long() const { throw std::range_error("unused"); }
};

static void add() {
// ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += 1;
  }
}

int main() {
  const std::vector<int> none;
  const Start start;
  int step = 99;
  fillIndex(idx, N, M, 1);
  for (level = 0; level < lastLevel(); ++level)
    add();
  for (int round = start; round < 4; ++round)
    add();
  try {
    for (step = 0; step < none.at(2); ++step)
      add();
  } catch (const std::out_of_range &) {
    y[0] += step;
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

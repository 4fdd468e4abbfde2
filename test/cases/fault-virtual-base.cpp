// A getter reads a virtual base, which lies beyond the size of the getter's class.
#include "case.h"

enum { N = 20000, M = N };
static int idx[N];
static double out[N];
struct Body {
  double mass = 0;
};
struct Fluid : virtual Body {
  double weight() const { return 2 * mass; }
};
struct Cell : Fluid {
  double state[16] = {};
};
static Cell cells[M];

int main() {
  for (int i = 0; i < N; ++i)
    idx[i] = (int)(i * 7919L % N);
  for (int step = 0; step < 8; ++step) {
// ie: target-accessed
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      cells[idx[i]].mass += 1 + i % 3;
      const Fluid &fluid = cells[idx[i]];
      out[i] = fluid.weight();
    }
  }
  CHECKSUM(out, N);
}

// RUN: %check %s %t

// Vectors and arrays of known size are checked once, not at each read. In late
// calls the target lies inside them, and an iteration reads back its own update.
#include "case.h"
#include <vector>

constexpr int N = 3000;
static double table[2 * N];

static void relax(double *y, const std::vector<double> &x, const int *own,
                  double *out) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[own[i]] += i % 5;
    const double seen = x[own[i]] + table[N + own[i]];
    out[i] += seen;
  }
}

int main() {
  static int own[N];
  static double out[N], apart[N];
  std::vector<double> x(N);
  for (int i = 0; i < N; ++i)
    own[i] = 7 * i % N;
  double *const targets[] = {apart, x.data(), apart, table + N};
  for (int step = 0; step < 16; ++step)
    relax(targets[step / 4], x, own, out);
  CHECKSUM(out, N);
  CHECKSUM(apart, N);
}

// RUN: %check %s %t

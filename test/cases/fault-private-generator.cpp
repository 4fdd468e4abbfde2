// Each thread has a private generator; schedule(static, 8) fixes who draws what.
#include "case.h"
constexpr int N = 20000, M = 500;
static int idx[N], y[M];
struct Generator {
  unsigned state = 7;
  int next() { return nextRandom(&state, 100); }
};
int main() {
  fillIndex(idx, N, M, 1);
  Generator generator;
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for num_threads(3) schedule(static, 8) private(generator)
    for (int i = 0; i < N; ++i) {
      const int draw = generator.next();
#pragma omp atomic
      y[idx[i]] += draw;
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

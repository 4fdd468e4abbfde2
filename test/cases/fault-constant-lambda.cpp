// One lambda drives the time loop, and also makes a constant that an earlier initialiser reads.
#include "case.h"
constexpr int N = 20000, M = 500;
static int idx[N], y[M];
static void deposit() {
// ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += 1;
  }
}
constexpr auto advance = [](int steps, bool isDryRun) {
  int work = 0;
  for (int step = 0; step < steps; ++step) {
    if (!isDryRun)
      deposit();
    work += N;
  }
  return work;
};
extern int plannedWork;
static const int budget = 2 * plannedWork;
int plannedWork = advance(8, true);
int main() {
  fillIndex(idx, N, M, 1);
  printf("%d of %d\n", advance(8, false), budget);
  CHECKSUM(y, M);
}

// RUN: %check %s %t

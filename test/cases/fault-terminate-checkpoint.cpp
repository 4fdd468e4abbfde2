// An iteration calls std::terminate, whose handler prints the cell that it just updated.
#include "case.h"
#include <cstdlib>
#include <exception>
enum { N = 20000 };
static int idx[N];
static double y[N], out[N];
static void checkpoint() {
  printf("%g\n", y[idx[N - 1]]);
  fflush(stdout);
  std::_Exit(0);
}
void sweep(double *to, bool last) {
// ie: unknown-call
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    to[idx[i]] += 1;
    if (last && i == N - 1)
      std::terminate();
  }
}
int main() {
  for (int i = 0; i < N; ++i)
    idx[i] = (int)(i * 7919L % N); // A permutation.
  std::set_terminate(checkpoint);
  for (int step = 0; step < 8; ++step) {
    sweep(y, step == 7);
  }
  CHECKSUM(y, N);
  CHECKSUM(out, N);
}

// RUN: %check %s %t

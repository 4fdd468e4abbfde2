// An inner simd reduction assigns its one match, which is added to the start value.
#include "case.h"
enum { N = 20000 };
static int idx[N];
static double y[N], out[N];
void sweep(double *to, double *from) {
// ie: unsupported-clause
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    double diagonal = 10;
#pragma omp simd reduction(+ : diagonal)
    for (int k = 0; k < 4; ++k)
      if (k == i % 4)
        diagonal = from[idx[(i + k) % N]];
#pragma omp atomic
    to[idx[i]] += diagonal;
  }
}
int main(void) {
  for (int i = 0; i < N; ++i)
    idx[i] = (int)(i * 7919L % N); // A permutation.
  fillValues(out, N, 1);
  for (int step = 0; step < 8; ++step) {
    sweep(y, out);
  }
  CHECKSUM(y, N);
  CHECKSUM(out, N);
}

// RUN: %check %s %t

// An inner simd || reduction turns a flag of any non-zero value into 1.
#include "case.h"
enum { N = 20000 };
static int idx[N];
static double y[N], out[N];
void sweep(double *to, double *from) {
// ie: unsupported-clause
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    int marked = 0;
#pragma omp simd reduction(|| : marked)
    for (int k = 0; k < 4; ++k)
      marked |= (int)from[idx[(i + k) % N]] & 4;
    to[i] += marked;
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

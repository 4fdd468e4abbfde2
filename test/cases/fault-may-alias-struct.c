// An iteration reads its own element's halves through a may_alias struct.
#include "case.h"

enum { N = 8000, M = N };
static int idx[N];
static double y[M];
static double out[N];
struct __attribute__((may_alias)) Halves {
  unsigned low, high;
};

int main(void) {
  for (int i = 0; i < N; ++i)
    idx[i] = i * 7919 % N;
  const struct Halves *halves = (const struct Halves *)y;
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      const int k = idx[i];
#pragma omp atomic
      y[k] += 1 + i % 3;
      out[i] += halves[k].high >> 16;
    }
  }
  CHECKSUM(y, M);
  CHECKSUM(out, N);
}

// RUN: %check %s %t

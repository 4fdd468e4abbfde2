// A chunk of INT_MAX is how this program says "do not split the loop".
#include "case.h"
#include <limits.h>
enum { N = 60000, M = 1 << 18 };
static int idx[N], x[M], out[N];
static void pull(int n, int chunk) {
// ie: original
#pragma omp parallel for schedule(dynamic, chunk)
  for (int i = 0; i < n; ++i)
    out[i] += x[idx[i]];
}
int main(void) {
  fillIndex(idx, N, M, 1);
  fillIndex(x, M, 9, 2);
  for (int step = 0; step < 8; ++step)
    pull(N, INT_MAX);
  CHECKSUM(out, N);
}

// RUN: %check %s %t

// Static loops of one length pass values on with nowait, as each thread gets
// the same iterations. Rebalancing the skewed gather reads values not yet
// written.
#include "case.h"

enum { N = 3000, Heavy = 200, Length = 60, M = 1000 };

int main(void) {
  static int col[N + Length];
  static double x[M], scale[N], sum[N], out[N];
  fillIndex(col, N + Length, M, 1);
  fillValues(x, M, 2);
  for (int step = 0; step < 8; ++step) {
#pragma omp parallel
    {
#pragma omp for schedule(static) nowait
      for (int i = 0; i < N; ++i)
        scale[i] = step + i % 3;
      // ie: gather
#pragma omp for schedule(static) nowait
      for (int i = 0; i < N; ++i) {
        double s = 0;
        for (int j = 0; j < (i < Heavy ? Length : 1); ++j)
          s += x[col[i + j]];
        sum[i] = s * scale[i];
      }
#pragma omp for schedule(static)
      for (int i = 0; i < N; ++i)
        out[i] = 2 * out[i] + sum[i];
    }
  }
  CHECKSUM(out, N);
  return 0;
}

// RUN: %check %s %t

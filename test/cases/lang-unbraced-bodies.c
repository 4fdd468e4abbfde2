// The directive is the unbraced body of a while, and of an if that has an else.
// Extra statements fall out of the body, or the else joins a generated if.
#include "case.h"

enum { N = 3000, M = 500 };

int main(void) {
  static int idx[N], y[M];
  int step = 0;
  fillIndex(idx, N, M, 1);
  while (step++ < 6)
  // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
#pragma omp atomic
      y[idx[i]] += step;
  for (step = 0; step < 10; ++step)
    if (step % 5 != 4)
  // ie: scatter
#pragma omp parallel for
      for (int i = 0; i < N; ++i)
#pragma omp atomic
        y[idx[i]] -= i % 3;
    else
      y[step] *= 2;
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

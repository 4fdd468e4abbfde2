// A helper's VLA parameter takes its width from a cell that the iteration just updated.
#include "case.h"
enum { N = 4096, M = 512 };
static int idx[N];
static int y[N], seen[N];
static int bytes(int at, char (*row)[y[at]]) { return (int)sizeof *row; }
int main(void) {
  fillIndex(idx, N, M, 1);
  for (int i = 0; i < N; ++i)
    idx[i] = i * 5 % N;
  for (int step = 0; step < 8; ++step) {
// ie: target-accessed
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += 1;
      seen[i] += bytes(idx[i], NULL);
    }
  }
  CHECKSUM(y, N);
  CHECKSUM(seen, N);
}

// RUN: %check %s %t

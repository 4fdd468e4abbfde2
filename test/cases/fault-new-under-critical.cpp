// A critical section updates an array, and a second one that main got from new[].
#include "case.h"

enum { N = 200000, M = 1000 };
static int idx[N];
static double y[M];

int main() {
  fillIndex(idx, N, M, 1);
  long *visits = new long[4]();
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp critical
      {
        y[idx[i]] += 2;
        visits[idx[i] % 4] += 1;
      }
    }
  }
  CHECKSUM(y, M);
  CHECKSUM(visits, 4);
  delete[] visits;
}

// RUN: %check %s %t

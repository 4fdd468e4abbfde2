// A vector that the loop seems only to read gets other elements as it runs.
#include "case.h"
#include <vector>

enum { N = 4000, M = 100 };
static int idx[N];
static long x[M] = {1, 2, 3}, out[N];
static thread_local std::vector<long> mine;

int main() {
  fillIndex(idx, N, M, 1);
  std::vector<long> table(M, 1), spare(M, 2);
  mine = table;
  std::vector<long> &same = mine;
  for (int step = 0; step < 6; ++step) {
    // ie: gather
#pragma omp parallel for num_threads(1)
    for (int i = 0; i < N; ++i) {
      if (i == 3000)
        mine.swap(spare);
      out[i] += same[i % M] * x[idx[i]];
    }
    // ie: gather
#pragma omp parallel for num_threads(1)
    for (int i = 0; i < N; ++i) {
#pragma omp critical
      {
        if (i == 3000)
          table.swap(spare);
        out[i] += table[i % M];
      }
      out[i] += x[idx[i]];
    }
  }
  CHECKSUM(out, N);
}

// RUN: %check %s %t

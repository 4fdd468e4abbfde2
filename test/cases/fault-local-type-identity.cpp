// A class that the loop declares is recognised in the next execution.
#include "case.h"
#include <any>
#include <vector>

enum { N = 20000 };
static int idx[N];
static long x[N], sums[N];

int main() {
  std::vector<std::any> states(N);
  fillIndex(idx, N, N, 1);
  std::fill_n(x, N, 3);
  for (int step = 0; step < 8; ++step) {
// ie: not-copyable
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      struct History {
        long sum;
      };
      if (!std::any_cast<History>(&states[i]))
        states[i] = History{0};
      sums[i] = std::any_cast<History>(&states[i])->sum += x[idx[i]];
    }
  }
  CHECKSUM(sums, N);
}

// RUN: %check %s %t

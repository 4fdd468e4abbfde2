// The critical section also advances a shared iterator over a work list.
#include "case.h"
#include <vector>

enum { N = 8000, M = 4096 };
static int idx[N];
static double y[M];

int main() {
  fillIndex(idx, N, M, 1);
  std::vector<int> work(idx, idx + N);
  for (int step = 0; step < 8; ++step) {
    auto next = work.cbegin();
// ie: lock-guards-more
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp critical
      {
        y[idx[*next]] += 1;
        ++next;
      }
    }
    printf("%ld\n", long(next - work.cbegin()));
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

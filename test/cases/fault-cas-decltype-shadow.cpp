// The operand is cast to the type of the retry loop's variable, which hides an
// outer one of another type.
#include "case.h"
#include <atomic>

enum { N = 20000, M = 1024 };
static int idx[N];
static std::atomic<double> y[M];

int main() {
  fillIndex(idx, N, M, 1);
  int old = 3;
  for (int step = 0; step < 8; ++step) {
// ie: synchronises
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      auto old = y[idx[i]].load();
      while (!y[idx[i]].compare_exchange_weak(
          old, old + static_cast<decltype(old)>(i % 8) / 2)) {
      }
    }
    old += step;
  }
  CHECKSUM(y, M);
  printf("%d\n", old);
  return 0;
}

// RUN: %check %s %t

// Each atomic cell is reached through a smart pointer's arrow.
#include "case.h"
#include <atomic>
#include <memory>

enum { N = 20000, M = 1024 };
static int idx[N];
static std::unique_ptr<std::atomic<long>> y[M];

int main() {
  fillIndex(idx, N, M, 1);
  for (auto &cell : y)
    cell = std::make_unique<std::atomic<long>>(0);
  for (int step = 0; step < 8; ++step) {
// ie: synchronises
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      long old = y[idx[i]]->load();
      while (!y[idx[i]]->compare_exchange_weak(old, old + i)) {
      }
    }
  }
  long sum = 0;
  for (int k = 0; k < M; ++k)
    sum += k * y[k]->load();
  printf("%ld\n", sum);
  return 0;
}

// RUN: %check %s %t

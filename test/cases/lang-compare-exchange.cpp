// Compare-and-swap loops of the C++ library and of OpenMP.
// Flags: -std=c++20
#include "case.h"
#include <atomic>
#include <vector>

enum { N = 4000, M = 100 };
static int idx[N];
static long y[M];
static float plain[M];

template <class T> static void add(std::atomic<T> &to, T value) {
  T old = to.load(std::memory_order_relaxed);
  while (!to.compare_exchange_weak(old, old + value)) {
  }
}

static void step(std::vector<std::atomic<double>> &sums,
                 std::atomic<int> *counts) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    add(sums[idx[i]], 0.5 * i);
  }
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    int old = counts[idx[i]];
    while (!counts[idx[i]].compare_exchange_strong(old, i + old)) {
    }
  }
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    std::atomic_ref<float> cell(plain[idx[i]]);
    float old = cell.load(), next;
    do
      next = old - float(i % 4);
    while (!cell.compare_exchange_weak(old, next));
  }
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    long old, next;
    int isDone;
    do {
#pragma omp atomic read
      old = y[idx[i]];
      next = old + i;
#pragma omp atomic compare capture
      {
        isDone = y[idx[i]] == old;
        if (isDone) {
          y[idx[i]] = next;
        }
      }
    } while (!isDone);
  }
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    long old, seen;
#pragma omp atomic read
    seen = y[idx[i]];
    do {
      old = seen;
#pragma omp atomic compare capture
      {
        seen = y[idx[i]];
        if (y[idx[i]] == old) {
          y[idx[i]] = old + 3;
        }
      }
    } while (seen != old);
  }
}

int main() {
  std::vector<std::atomic<double>> sums(M);
  static std::atomic<int> counts[M];
  fillIndex(idx, N, M, 1);
  for (int round = 0; round < 6; ++round)
    step(sums, counts);
  CHECKSUM(sums.data(), M);
  CHECKSUM(counts, M);
  CHECKSUM(plain, M);
  CHECKSUM(y, M);
}

// RUN: %check %s %t

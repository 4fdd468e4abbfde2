// An operand converts as it does in the original, and in the same order.
// Flags: -std=c++20 -Wno-sequence-point
#include "case.h"
#include <atomic>

enum { N = 4000, M = 100 };
static int idx[N];
static float sums[N];
static long y[M];

enum Weight { Light = 1, Heavy = 5 };
[[maybe_unused]] static long operator+(Weight) { return 1000; }
struct Amount {
  long value;
  operator long() const { return value; }
  long operator+() const { return -value; }
};

static void step() {
  // The operand rounds to half a unit in the last place, so the sum is a tie.
  const double justOverHalf = 0x1.00000001p-24;
  for (float &sum : sums)
    sum = 1;
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    std::atomic_ref<float>(sums[idx[i] * 40 % 40 + i]) += justOverHalf;

  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    std::atomic_ref<long>(y[idx[i]]) += i % 2 ? Light : Heavy;

  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    std::atomic_ref<long>(y[idx[i]]) += Amount{i};

  // ie: unsupported-update
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    int k = idx[i] / 2;
    std::atomic_ref<long>(y[k++]).fetch_add(k, std::memory_order_relaxed);
  }
}

int main() {
  fillIndex(idx, N, M, 1);
  for (int round = 0; round < 6; ++round)
    step();
  CHECKSUM(sums, N);
  CHECKSUM(y, M);
}

// RUN: %check %s %t

// Updates of `std::atomic` elements, in each spelling.
// Flags: -std=c++20
#include "case.h"
#include <atomic>
#include <memory>
#include <vector>

enum { N = 6000, M = 300, Width = 20 };
static int idx[N], places[N];
static std::atomic<long> rows[M * Width];
static std::unique_ptr<std::atomic<int>> boxed[M];

struct Bin {
  std::atomic<short> hits;
  std::atomic<float> weight;
};

struct Doubling : std::atomic<int> {
  void operator+=(int value) { fetch_add(2 * value); }
};
static Doubling doubled[M];

template <class T> static T add(std::atomic<T> &to, T value) {
  return to.fetch_add(value, std::memory_order_relaxed);
}

static void findSlot(int key, int &slot) {
  if (key % 7 == 0)
    throw key;
  slot = key / 2;
}

static void step(std::vector<std::atomic<int>> &y, Bin *bins) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    y[idx[i]] += i;
    y[idx[N - 1 - i]]--;
    y.at(idx[i]).fetch_sub(3);
  }
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    std::atomic<int> *const cell = &y[idx[i]];
    cell->fetch_xor(i, std::memory_order_relaxed);
    std::atomic_fetch_xor(cell, 5);
    std::atomic_fetch_xor_explicit(y.data() + idx[i], i / 2,
                                   std::memory_order_relaxed);
  }
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    bins[idx[i]].hits += 1000 * i; // It wraps.
    bins[idx[i]].weight += 1 + 1e-12;
  }
#pragma omp parallel
  // ie: scatter
#pragma omp for nowait
  for (int i = 0; i < N; ++i)
    add(y[idx[i]], i % 7);
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    for (int c = 0; c < Width; ++c)
      rows[idx[i] * Width + c] += i - c;
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    int slot = 0;
    try {
      findSlot(idx[i], slot);
      y[slot] += 2;
    } catch (int) {
    }
  }
  // ie: observed-update
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    places[i] = y[idx[i]]++;
  // ie: synchronises
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    ++y[idx[i]];
    places[i] = y[idx[i]];
  }
  // ie: synchronises
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    doubled[idx[i]] += i;
  // ie: synchronises
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    boxed[idx[i]]->fetch_add(i);
}

int main() {
  std::vector<std::atomic<int>> y(M);
  static Bin bins[M];
  for (auto &cell : boxed)
    cell = std::make_unique<std::atomic<int>>(0);
  fillIndex(idx, N, M, 1);
  for (int round = 0; round < 6; ++round)
    step(y, bins);
  CHECKSUM(y.data(), M);
  CHECKSUM(bins, M);
  CHECKSUM(rows, M * Width);
  CHECKSUM(doubled, M);
  printf("%d\n", boxed[idx[0]]->load());
}

// RUN: %check %s %t

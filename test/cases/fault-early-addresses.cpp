// An executor may compute an address early only if nothing before it throws, or
// changes what the address rests on.
// Flags: -std=c++17
#include "case.h"
#include <atomic>
#include <mutex>
#include <stdexcept>
#include <vector>

enum { N = 4000, M = 100, Stray = 1 << 30 };
static int idx[N], keys[N], weight[M], bucket[8 * N];
static std::mutex mutex;

static void addToBoth(int *y, const int *w, std::vector<int> &bins, int k) {
  std::lock_guard guard(mutex);
  y[k] += w[k];
  bins.at(k) += 1;
}

static void addIfKnown(std::vector<std::atomic<int>> &cells, int k) {
  cells.at(k).fetch_add(weight[k]);
}

static std::mutex &mutexFor(int key, int &slot) {
  slot = key;
  return mutex;
}

static void step(int *y, const int *w, const int *same, int *histogram,
                 std::vector<int> &bins, std::vector<std::atomic<int>> &cells) {
  // ie: may-alias
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    try {
      addToBoth(y, w, bins, idx[i]);
    } catch (const std::out_of_range &) {
    }
  }
  // ie: unsupported-update
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    try {
      addIfKnown(cells, keys[i]);
    } catch (const std::out_of_range &) {
    }
  }
  // ie: may-alias
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    int slot = Stray;
    std::lock_guard guard(mutexFor(idx[i], slot));
    y[slot] -= 2 * same[slot];
  }
  CHECKSUM(y, M);
  for (int k = 0; k < M; ++k)
    y[k] = 0;
  // ie: may-alias
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    const int k = idx[i];
#pragma omp critical
    {
      y[k] += 1;
      histogram[bucket[same[k] - 1U]] += 1;
    }
  }
}

int main() {
  static int y[M], histogram[8];
  std::vector<int> bins(M / 2);
  std::vector<std::atomic<int>> cells(M);
  fillIndex(idx, N, M, 1);
  fillIndex(weight, M, M, 2);
  fillIndex(bucket, 8 * N, 8, 3);
  for (int i = 0; i < N; ++i)
    keys[i] = i % 9 ? idx[i] : Stray;
  for (int round = 0; round < 6; ++round)
    step(y, weight, y, histogram, bins, cells);
  CHECKSUM(y, M);
  CHECKSUM(histogram, 8);
  CHECKSUM(bins.data(), M / 2);
  CHECKSUM(cells.data(), M);
}

// RUN: %check %s %t

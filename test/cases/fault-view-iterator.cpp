// Dereferencing a library iterator runs the user's
// lambda, which reads the element that this thread has just updated.
// Flags: -std=c++20
// Compiler: gcc
#include "case.h"
#include <ranges>
#include <vector>

enum { N = 400000 };

int main() {
  std::vector<int> idx(N);
  std::vector<double> y(N), seen(N);
  for (int i = 0; i < N; ++i)
    idx[i] = int(i * 7919L % N); // A permutation, so there is no race.
  auto doubled = std::views::iota(0, int(N)) |
                 std::views::transform([&](int j) { return 2 * y[j]; });
  const auto first = doubled.begin();
  for (int step = 0; step < 10; ++step) {
    // ie: may-alias
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += 1;
      seen[i] += first[idx[i]];
    }
  }
  CHECKSUM(seen.data(), N);
  return 0;
}

// RUN: %check %s %t

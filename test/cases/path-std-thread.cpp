// After a serial loop, two std::threads run the same loop at once, each on its
// own target. Both are at OpenMP level 0, and must not share the site's
// buffers.
#include "case.h"
#include <thread>
#include <vector>

constexpr int N = 4000, M = 500;

static void simulate(long *y, const int *idx) {
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += i * step;
    }
  }
}

int main() {
  std::vector<int> idx(N);
  std::vector<long> a(M), b(M, 1);
  fillIndex(idx.data(), N, M, 4);
  simulate(a.data(), idx.data());
  std::thread first(simulate, a.data(), idx.data());
  std::thread second([&] { simulate(b.data(), idx.data()); });
  first.join();
  second.join();
  CHECKSUM(a.data(), M);
  CHECKSUM(b.data(), M);
}

// RUN: %check %s %t

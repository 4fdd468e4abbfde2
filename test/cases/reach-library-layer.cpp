// The pragma is in a system header, and the updates are known by their names.
#include "case.h"
#include <Kokkos_Layer.hpp>

enum { N = 8000, M = 400 };

// ie: scatter
struct Count {
  Kokkos::View<int> cell;
  Kokkos::View<long> bins;
  void operator()(long i) const { Kokkos::atomic_inc(&bins(cell(i))); }
};

int main() {
  static int indices[N];
  static long sums[M], loaded[N], tickets[M];
  fillIndex(indices, N, M, 1);
  const Kokkos::View<int> cell = {indices};
  const Kokkos::View<long> bins = {sums}, out = {loaded}, next = {tickets};
  const Kokkos::AtomicView<long> shared = {sums};
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
    Kokkos::parallel_for(N, [=](long i) {
      Kokkos::atomic_add(&bins(cell(i)), i % 7);
      Kokkos::atomic_add(&bins(cell(N - 1 - i)), -1);
    });
    // ie: scatter
    Kokkos::parallel_for(N, [=](long i) { shared(cell(i)) += 2; });
    Kokkos::parallel_for(N, Count{cell, bins});
    // ie: gather
    Kokkos::parallel_for(N, [=](long i) { out(i) += bins(cell(i)); });
    // ie: scatter
    const auto countAndSum = [=](long i, long &sum) {
      Kokkos::atomic_add(&bins(cell(i)), 3);
      sum += i;
    };
    Kokkos::parallel_reduce(N, countAndSum, loaded[step]);
    // ie: no-irregular-access
    Kokkos::parallel_for(M, [=](long j) { bins(j) %= 1000; });
    // ie: synchronises
    Kokkos::parallel_for(N, [=](long i) {
      if (Kokkos::atomic_fetch_add(&next(cell(i)), 1) < 0)
        out(i) = 0;
    });
  }
  CHECKSUM(sums, M);
  CHECKSUM(loaded, N);
  CHECKSUM(tickets, M);
}

// RUN: %check %s %t -isystem %S/Inputs/layer

// A second thread starts the same loop on the same target while the first is in
// the middle of it. Its atomics race with updates that the first makes in
// place.
#include "case.h"
#include <atomic>
#include <thread>

constexpr int N = 20000, M = 20;
static int idx[N];
static long y[M];
static std::atomic<bool> started;

static void simulate(int steps) {
  for (int step = 0; step < steps; ++step) {
    if (step == 4)
      started = true;
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += 1 + step;
    }
  }
}

int main() {
  for (int i = 0; i < N; ++i)
    idx[i] = i / (N / M);
  simulate(3);
  std::thread latecomer([] {
    while (!started)
      std::this_thread::yield();
    simulate(6);
  });
  simulate(12);
  latecomer.join();
  CHECKSUM(y, M);
}

// RUN: %check %s %t

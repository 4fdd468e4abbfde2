// The master waits for a producer thread that scatters too, then joins an omp for.
#include "case.h"
#include <chrono>
#include <thread>
constexpr int N = 20000, M = 500;
static int idx[N], y[M], halo[M];
static void produce() {
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
// ie: original
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    halo[idx[i]] += 2;
  }
}
int main() {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 6; ++step) {
    std::thread producer(produce);
#pragma omp parallel num_threads(2)
    {
#pragma omp master
      producer.join();
// ie: scatter
#pragma omp for schedule(dynamic, 64)
      for (int i = 0; i < N; ++i) {
#pragma omp atomic
        y[idx[i]] += 1;
      }
    }
  }
  CHECKSUM(y, M);
  CHECKSUM(halo, M);
}

// RUN: %check %s %t

// OpenMP asks for a positive count,
// but libgomp and libomp take num_threads(0) as the default team.
// Env: IE_DETERMINISTIC=1
#include "case.h"

enum { N = 8000, M = 400 };

int main(int argc, char **argv) {
  static int idx[N];
  static long y[M];
  const int threads = argc - 1;
  (void)argv;
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 10; ++step) {
    // ie: scatter
#pragma omp parallel for num_threads(threads)
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += i + step;
    }
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

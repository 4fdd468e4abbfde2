// The body uses scratch indexed by thread number, and records who ran what
// under a fixed chunk size. An executor with its own team or mapping shows in
// both.
#include "case.h"
#include <omp.h>

enum { N = 4000, M = 500, Team = 3, Chunk = 50 };

int main(void) {
  static int idx[N], ranBy[N];
  static long y[M], scratch[Team][16];
  fillIndex(idx, N, M, 1);
  omp_set_dynamic(0);
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for num_threads(Team) schedule(static, Chunk)
    for (int i = 0; i < N; ++i) {
      long *mine = scratch[omp_get_thread_num()];
      mine[0] = (3 * mine[0] + i) % 1009;
      ranBy[i] += omp_get_thread_num();
#pragma omp atomic
      y[idx[i]] += mine[0];
    }
  }
  CHECKSUM(y, M);
  CHECKSUM(ranBy, N);
  return 0;
}

// RUN: %check %s %t

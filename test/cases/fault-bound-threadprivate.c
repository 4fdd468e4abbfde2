// Threadprivate values persist between regions with the same size and proc_bind.
// Env: OMP_PLACES=threads OMP_PROC_BIND=spread
#include "case.h"
#include <omp.h>
enum { N = 20000, M = 500 };
static int idx[N], y[M], weight;
#pragma omp threadprivate(weight)
int main(void) {
  fillIndex(idx, N, M, 1);
  omp_set_dynamic(0);
#pragma omp parallel num_threads(4) proc_bind(master)
  weight = 1 + omp_get_thread_num();
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for num_threads(4) proc_bind(master) schedule(static)
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += weight;
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

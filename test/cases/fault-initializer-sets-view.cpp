// The initializer of an omp for's reduction points the thread's own view at a table.
#include "case.h"
#include <omp.h>
enum { N = 4096, M = 512 };
static int idx[N];
static double x[M], out[N];
struct View {
  const double *data;
};
static View views[8];
static long start() {
  views[omp_get_thread_num()].data = x;
  return 0;
}
struct Sum {
  long value;
};
#pragma omp declare reduction(sum:Sum : omp_out.value += omp_in.value)         \
    initializer(omp_priv = Sum{start()})
int main() {
  fillIndex(idx, N, M, 1);
  static double zeros[M];
  fillValues(x, M, 2);
  for (int step = 0; step < 8; ++step) {
    Sum total{0};
#pragma omp parallel
    {
      View &view = views[omp_get_thread_num()];
      view.data = zeros;
// ie: gather
#pragma omp for reduction(sum : total)
      for (int i = 0; i < N; ++i) {
        out[i] += view.data[idx[i]];
        total.value += 1;
      }
    }
  }
  CHECKSUM(out, N);
}

// RUN: %check %s %t

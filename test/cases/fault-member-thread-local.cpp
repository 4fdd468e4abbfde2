// A thread_local static member, named through an object, counts each thread's iterations.
#include "case.h"
enum { N = 4096, M = 512 };
static int idx[N];
static double y[M];
struct Context {
  static inline thread_local int done;
};
int main() {
  fillIndex(idx, N, M, 1);
  Context context;
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for schedule(static, 4) num_threads(2)
    for (int i = 0; i < N; ++i) {
      const int mine = ++context.done;
#pragma omp atomic
      y[idx[i]] += mine;
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

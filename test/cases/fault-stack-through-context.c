// A per-thread context points at an array of the iteration, and the same atomic
// helper serves it and the shared array.
#include "case.h"
#include <omp.h>
#include <stdlib.h>

enum { N = 50000, M = 500 };
struct Context {
  long *out;
};

static void emit(struct Context *context, int k) {
#pragma omp atomic
  context->out[k] += 1;
}

int main(void) {
  static int idx[N];
  struct Context *contexts = calloc(1024, sizeof *contexts);
  fillIndex(idx, N, M, 1);
  long total = 0;
  for (int step = 0; step < 8; ++step) {
    // ie: short-lived-target
#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < N; ++i) {
      const int me = omp_get_thread_num();
      long local[4] = {0};
      contexts[me].out = local;
      emit(&contexts[me], idx[i] % 4);
      total += local[0] + 2 * local[1];
    }
  }
  printf("%ld\n", total);
  free(contexts);
  return 0;
}

// RUN: %check %s %t

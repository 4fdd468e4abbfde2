// The index array is rewritten through an alias made inside the time loop. The
// old plan gave each thread its own part of the target; now all of them
// collide.
#include "case.h"

enum { N = 6000, M = 3000 };

struct Handle {
  int *data;
};

static int idx[N];
static long y[M];

static void shuffle(struct Handle *handle) {
  fillIndex(handle->data, N, 40, 8);
}

int main(void) {
  struct Handle handle = {NULL};
  for (int i = 0; i < N; ++i)
    idx[i] = i / 2;
  for (int step = 0; step < 10; ++step) {
    if (step == 2)
      handle.data = idx;
    if (step == 5)
      shuffle(&handle);
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += i + step;
    }
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

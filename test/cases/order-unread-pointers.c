// A guide is told of `mesh->values` before the loop only if the loop is sure to
// load through `mesh`. And C has its own way to take a record's address.
#define _DEFAULT_SOURCE // The handler must last for every thread that aborts.
#include "case.h"
#include <assert.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { N = 5000 };
static int cell[N];
static long sums[N], out[N];
static struct Mesh {
  long *values;
  int *cell;
} global = {out, cell};
static struct Mesh *volatile none;

static void unevaluated(const struct Mesh *mesh) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    out[i] = __builtin_constant_p(mesh->values[cell[i]]);
#pragma omp atomic
    sums[cell[i]] += 1;
  }
}

static void throughGlobal(void) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    const struct Mesh *const mesh = &global;
#pragma omp atomic
    sums[mesh->cell[i]] += 2;
  }
}

static void asserted(const struct Mesh *mesh) {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    assert(mesh);
    const long value = mesh->values[cell[i]];
#pragma omp atomic
    sums[cell[i]] += value;
  }
}

static void leave(int number) { _exit(number != SIGABRT); }

int main(void) {
  fillIndex(cell, N, N, 1);
  for (int step = 0; step < 7; ++step) {
    unevaluated(none);
    throughGlobal();
    asserted(&global);
  }
  CHECKSUM(sums, N);
  (void)fflush(stdout);
  (void)signal(SIGABRT, leave);
  // Statistics are written at a normal exit.
  if (!getenv("IE_STATS"))
    asserted(none);
  return 0;
}

// RUN: %check %s %t

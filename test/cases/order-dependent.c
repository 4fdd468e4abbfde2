// Each loop is legal, and depends on the order of its iterations: in a chunk, or
// in a team of one.
#include "case.h"

enum { N = 4000, Cells = 3000 };
static int cell[N], earlier[N];
static long field[Cells], out[N + 8];

static void readsNeighbour(void) {
  // ie: in order
#pragma omp parallel for schedule(dynamic, 4)
  for (int i = 0; i < N; ++i)
    out[i] = (i % 4 ? out[i - 1] % 97 : 0) + field[cell[i]];
}

static void sharesElement(void) {
  // ie: in order
#pragma omp parallel for num_threads(1)
  for (int i = 0; i < N / 2; ++i)
    for (int k = 0; k <= 2; ++k)
      out[2 * i + k] = field[cell[i]] + k;
}

static void carriesValue(void) {
  long sum;
  // ie: in order
#pragma omp parallel for private(sum) num_threads(1)
  for (int i = 0; i < N; ++i) {
    if (i == 0)
      sum = 0;
    sum += field[cell[i]];
    out[i] += sum;
  }
}

// No extent shows that `in` leads into `to`, and one thread cannot race.
static void readsFromBefore(long *to, const long *in) {
  // ie: in order
#pragma omp parallel for if (0)
  for (int i = 0; i < N; ++i)
    to[i] = field[cell[i]] + in[earlier[i] + 8] % 97;
}

static void readsOverlap(long *to, const long *in) {
  // ie: in order
#pragma omp parallel for schedule(static, 4)
  for (int i = 0; i < N; ++i)
    to[i] = field[cell[i]] + (i % 4 ? in[i] % 97 : 0);
}

static void readsTarget(long *to, const long *in) {
  // ie: in order
#pragma omp parallel for num_threads(1)
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    to[cell[i]] += in[cell[earlier[i]]] % 5 + 1;
  }
}

static void leavesValue(void) {
#pragma omp parallel num_threads(1)
  {
    long last = 0;
    // ie: in order
#pragma omp for
    for (int i = 0; i < N; ++i) {
      last = field[cell[i]] + i;
      out[i] += last;
    }
    out[0] += last;
  }
}

int main(void) {
  static long grid[Cells];
  unsigned seed = 3;
  fillIndex(cell, N, Cells, 1);
  for (int i = 0; i < N; ++i)
    earlier[i] = nextRandom(&seed, i + 1);
  for (int k = 0; k < Cells; ++k)
    field[k] = k % 13;
  for (int step = 0; step < 8; ++step) {
    readsNeighbour();
    CHECKSUM(out, N);
    sharesElement();
    carriesValue();
    leavesValue();
    CHECKSUM(out, N);
    readsFromBefore(out + 8, out);
    CHECKSUM(out, N);
    readsOverlap(out + 1, out);
    readsTarget(grid, grid);
    CHECKSUM(out, N);
    CHECKSUM(grid, Cells);
  }
  return 0;
}

// Flags: -Wno-uninitialized
// RUN: %check %s %t

// Copies a base object, in whose tail padding lies a counter that all threads update.
#include "case.h"

enum { N = 8000, M = 4 };
static int idx[N];
static double out[N];
struct Site {
  double x = 1;
  int kind = 2;
};
struct Cell : Site {
  int hits = 0;
};
static Cell cells[M];

int main() {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      cells[idx[i]].hits += 1;
      const Site &site = cells[idx[i]];
      const Site copy = site;
      out[i] = copy.x + copy.kind;
    }
  }
  for (const Cell &cell : cells)
    printf("%d\n", cell.hits);
  CHECKSUM(out, N);
}

// RUN: %check %s %t

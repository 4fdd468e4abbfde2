// The helper's class is explicitly instantiated for a type that no loop uses.
#include "case.h"
#include <complex>
enum { N = 4096, M = 512 };
static int idx[N];
static double y[M];
template <class T> struct Grid {
  T *cells;
  void add(int at, T amount) {
#pragma omp critical
    cells[at] += amount;
  }
};
template struct Grid<std::complex<double>>;
int main() {
  fillIndex(idx, N, M, 1);
  Grid<double> grid{y};
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      grid.add(idx[i], 1);
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

// The helper is a method of a class template that another unit instantiates.
// Flags: -O0
// Second unit: -DINSTANTIATES
#include "case.h"

template <class T> struct Grid {
  T *cells;
  void add(int at, T amount) {
#pragma omp atomic
    cells[at] += amount;
  }
};

#ifdef INSTANTIATES
template struct Grid<double>;
#else
extern template struct Grid<double>;

int main() {
  enum { N = 4096, M = 512 };
  static int idx[N];
  static double y[M];
  fillIndex(idx, N, M, 1);
  Grid<double> grid{y};
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      grid.add(idx[i], 1);
  }
  CHECKSUM(y, M);
}
#endif

// RUN: %check %s %t

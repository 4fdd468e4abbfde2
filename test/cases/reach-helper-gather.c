// Gathers in a helper, of a whole record, and under a team size that a function gives.
#include "case.h"

enum { N = 2000 };
typedef struct {
  float x, y, z, w;
} Point;

static int start[N + 1], from[8 * N], calls;

static int teamSize(void) {
  ++calls;
  return 2;
}

static double rowSum(int row, const double *x) {
  double sum = 0;
  for (int j = start[row]; j < start[row + 1]; ++j)
    sum += x[from[j]];
  return sum;
}

int main(void) {
  static double x[N], y[N];
  static Point at[N];
  fillRows(start, N, 8, 1);
  fillIndex(from, 8 * N, N, 2);
  fillValues(x, N, 3);
  for (int i = 0; i < N; ++i)
    at[i].x = at[i].z = (float)x[i];
  for (int step = 0; step < 8; ++step) {
    // ie: gather
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      y[i] += rowSum(i, x);
    // ie: gather
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      const Point there = at[from[i]];
      y[i] += there.x + there.z;
    }
    // ie: gather
#pragma omp parallel for num_threads(teamSize())
    for (int i = 0; i < N; ++i)
      y[i] += x[from[i]];
  }
  printf("%d\n", calls);
  CHECKSUM(y, N);
  return 0;
}

// RUN: %check %s %t

// Each iteration updates its own row for the last time, and gives it to operator delete.
#include "case.h"
#include <new>
enum { N = 20000 };
static int idx[N];
static double y[N], out[N];
static double *rows[N];
void sweep() {
// ie: short-lived-target
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    rows[i][idx[i] % 2] += 1;
    ::operator delete(rows[i]);
  }
}
int main() {
  for (int i = 0; i < N; ++i)
    idx[i] = (int)(i * 7919L % N); // A permutation.
  for (int step = 0; step < 8; ++step) {
    for (double *&row : rows) {
      row = static_cast<double *>(::operator new(2 * sizeof(double)));
      row[0] = row[1] = 0;
    }
    sweep();
  }
  CHECKSUM(y, N);
  CHECKSUM(out, N);
}

// RUN: %check %s %t

// A mesh points at a block from new[], which the loop reads by its local name.
#include "case.h"

enum { N = 8000, M = N };
static int idx[N];
static double out[N];
static struct Mesh {
  double *load;
} mesh;

int main() {
  for (int i = 0; i < N; ++i)
    idx[i] = (int)(i * 7919L % N);
  double *block = new double[M]();
  mesh.load = block;
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      mesh.load[idx[i]] += 1 + i % 3;
      out[i] = block[idx[i]];
    }
  }
  CHECKSUM(out, N);
  delete[] block;
}

// RUN: %check %s %t

// The loop writes a block from new[] by its local name, and gathers it through a mesh.
#include "case.h"

enum { N = 8000, M = N };
static int idx[N];
static double out[N];
static struct Mesh {
  double *value;
} mesh;

int main() {
  for (int i = 0; i < N; ++i)
    idx[i] = (int)(i * 7919L % N);
  double *block = new double[M]();
  mesh.value = block;
  for (int step = 0; step < 8; ++step) {
// ie: gather
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      block[idx[i]] = i + step;
      out[i] += mesh.value[idx[i]];
    }
  }
  CHECKSUM(out, N);
  delete[] block;
}

// RUN: %check %s %t

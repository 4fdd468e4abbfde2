// A vector is moved into a constant one, which a getter reads while an old pointer updates it.
#include "case.h"
#include <vector>

enum { N = 8000, M = N };
static int idx[N];
static double out[N];
static std::vector<double> draft(M);
static double *const load = draft.data();
static const std::vector<double> loads = std::move(draft);
static double loadAt(int k) { return loads[k]; }

int main() {
  for (int i = 0; i < N; ++i)
    idx[i] = (int)(i * 7919L % N);
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      load[idx[i]] += 1 + i % 3;
      out[i] = loadAt(idx[i]);
    }
  }
  CHECKSUM(out, N);
}

// RUN: %check %s %t

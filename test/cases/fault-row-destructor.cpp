// A scope guard in an inner loop moves the offset of the row that the loop updates.
#include "case.h"
enum { N = 4096, M = 512 };
static int idx[N];
static double y[64 * M];
static thread_local int skip;
struct Advance {
  ~Advance() { skip += 1500; }
};
int main() {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
      skip = idx[i];
      for (int k = 0; k < 4; ++k) {
        Advance advance;
#pragma omp atomic
        y[skip + k] += 1;
      }
    }
  }
  CHECKSUM(y, 64 * M);
}

// RUN: %check %s %t

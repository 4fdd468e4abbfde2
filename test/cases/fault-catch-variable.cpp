// The body reads a handler's parameter. The unit must still be rewritten, with
// no note from ie-wrap.
#include "case.h"
#include <vector>

static void deposit(long *y, int k, int i) {
#pragma omp atomic
  y[k] += 1;
  if (i % 97 == 0)
    throw i;
#pragma omp atomic
  y[k + 1] += 2;
}

int main() {
  const int n = 40000, m = 500;
  std::vector<int> idx(n);
  std::vector<long> y(m + 1);
  fillIndex(idx.data(), n, m, 1);
  long failures = 0;
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for reduction(+ : failures)
    for (int i = 0; i < n; ++i) {
      try {
        deposit(y.data(), idx[i], i);
      } catch (int at) {
        failures += at;
      }
    }
  }
  printf("%ld\n", failures);
  CHECKSUM(y.data(), y.size());
}

// RUN: %check %s %t

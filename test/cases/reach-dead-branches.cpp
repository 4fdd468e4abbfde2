// A portability header undefines a word in a branch that no compiler takes here,
// and the pragma stands under a test of the OpenMP version that all of them pass.
#if defined(__GNUC__) && __GNUC__ >= 4
#define HAVE_SIMD 1
#elif defined(__ALTIVEC__)
#undef vector
#endif
#include "case.h"
#include <vector>

int main() {
  const int n = 2000, m = 400;
  std::vector<std::vector<int>> rows(n, std::vector<int>(4));
  for (int i = 0; i < n; ++i)
    fillIndex(rows[i].data(), 4, m, i);
  std::vector<double> y(m);
  for (int step = 0; step < 8; ++step) {
#if _OPENMP >= 201307
    // ie: scatter
#pragma omp parallel for
#endif
    for (int i = 0; i < n; ++i) {
      const std::vector<int> &row = rows[i];
      for (int j : row) {
#pragma omp atomic
        y[j] += 1;
      }
    }
  }
  CHECKSUM(y.data(), m);
}

// RUN: %check %s %t

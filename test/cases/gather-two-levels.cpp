// A[B[C[i]]], where only the middle array changes half-way. A guard on C alone
// accepts a tape of addresses that no longer holds.
#include "case.h"
#include <vector>

int main() {
  const int n = 5000, middle = 2000, m = 3000;
  std::vector<int> B(middle), C(n);
  std::vector<double> A(m), out(n);
  fillValues(A.data(), m, 1);
  fillIndex(B.data(), middle, m, 2);
  fillIndex(C.data(), n, middle, 3);
  for (int step = 0; step < 10; ++step) {
    if (step == 5)
      fillIndex(B.data(), middle / 10, m, 4);
    // ie: gather
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
      out[i] += step * A[B[C[i]]];
  }
  CHECKSUM(out.data(), n);
}

// RUN: %check %s %t

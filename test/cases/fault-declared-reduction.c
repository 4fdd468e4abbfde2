// A user-defined `+` reduces modulo a prime as it combines the private copies.
#include "case.h"

enum { N = 100000, M = 500, Prime = 101 };
struct Residue {
  long value;
};
#pragma omp declare reduction(+ : struct Residue : omp_out.value =             \
                                  (omp_out.value + omp_in.value) % Prime)

int main(void) {
  static int idx[N];
  static struct Residue y[M];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
    // ie: unsupported-update
#pragma omp parallel for reduction(+ : y[ : M])
    for (int i = 0; i < N; ++i)
      y[idx[i]].value += i;
  }
  printf("%ld\n", y[7].value);
  return 0;
}

// RUN: %check %s %t

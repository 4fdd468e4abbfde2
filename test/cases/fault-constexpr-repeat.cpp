// A generic repeat lambda builds a compile-time table and also runs the time loop.
#include "case.h"
constexpr int N = 20000, M = 500;
static int idx[N], y[M];
constexpr auto repeat = [](int times, auto action) {
  for (int k = 0; k < times; ++k)
    action(k);
};
constexpr int triangle(int n) {
  int sum = 0;
  repeat(n, [&](int k) { sum += k; });
  return sum;
}
static_assert(triangle(4) == 6, "evaluated by the compiler");
static void deposit(int step) {
// ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += step;
  }
}
int main() {
  fillIndex(idx, N, M, 1);
  repeat(8, deposit);
  CHECKSUM(y, M);
}

// RUN: %check %s %t

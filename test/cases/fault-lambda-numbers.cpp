// A copy of the loop's lambda would give the next one another number than it has in a
// unit that leaves the loop as written.
// Second unit: -DSECOND
#include "case.h"
#include <functional>

enum { N = 20000, M = 1024 };
long evaluate(const std::function<long(long)> &function, long value);
long other(const long *x, const int *idx);

template <class T>
[[gnu::always_inline]] inline long norm(const T *x, const int *idx) {
  long sum = 0;
// ie: not-copyable
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < N; ++i) {
    const long value = x[idx[i]];
    sum += evaluate([](long a) { return a * a; }, value);
  }
  return evaluate([](long a) { return a + 1; }, sum);
}

#ifdef SECOND
long other(const long *x, const int *idx) { return norm(x, idx); }
long precise(const long double *x, const int *idx) { return norm(x, idx); }
#else
long evaluate(const std::function<long(long)> &function, long value) {
  return function(value);
}

int main() {
  static int idx[N];
  static long x[M], sums[2];
  fillIndex(idx, N, M, 1);
  std::fill_n(x, M, 3);
  for (int step = 0; step < 8; ++step) {
    sums[0] += norm(x, idx);
    sums[1] += other(x, idx);
  }
  CHECKSUM(sums, 2);
}
#endif

// RUN: %check %s %t

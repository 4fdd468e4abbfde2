// Each compiler has another type for the target, by a route that the loop does
// not spell. GCC's sums are truncated at each step.
// Flags: -std=c++17
#include "case.h"
#include <atomic>
#include <type_traits>
#include <vector>

#ifdef __clang__
typedef double Number;
#define NUMBER double
#else
typedef int Number;
#define NUMBER int
#endif

enum { N = 4000, M = 100 };
static int idx[N];
static std::vector<Number> inArgument(M, 100000), deduced(M, 100000);
static NUMBER byMacro[M];
static std::atomic<std::conditional_t<(__GNUC__ > 4), long, int>> byVersion[M];

template <class T> static void drain(T *y) {
  // ie: compiler-dependent, scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] -= 0.5;
  }
}

template <class Vector> static void drainAll(Vector &y) { drain(y.data()); }

static void step() {
  // ie: compiler-dependent, scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    inArgument[idx[i]] -= 0.5;
  }
  // ie: compiler-dependent, scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    byMacro[idx[i]] -= 0.5;
  }
  // ie: compiler-dependent, scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    byVersion[idx[i]] -= 1;
  drainAll(deduced);
}

int main() {
  fillIndex(idx, N, M, 1);
  for (auto &element : byMacro)
    element = 100000;
  for (int round = 0; round < 6; ++round)
    step();
  CHECKSUM(inArgument.data(), M);
  CHECKSUM(deduced.data(), M);
  CHECKSUM(byMacro, M);
  CHECKSUM(byVersion, M);
}

// RUN: %check %s %t

// The words of a type mean another one by the time of the loop.
// Compiler: gcc
#include "case.h"
#include <atomic>

enum { N = 4000, M = 100 };
static int idx[N];
static std::atomic<int> y[M];

enum Step { Down = -3 };

#define int long long

static void step() {
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    y[idx[i]] -= 1;
  // ie: not-editable
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    y[idx[i]] += Down;
}

#undef int

int main() {
  fillIndex(idx, N, M, 1);
  for (int round = 0; round < 6; ++round)
    step();
  CHECKSUM(y, M);
}

// RUN: %check %s %t

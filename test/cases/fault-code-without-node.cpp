// Code that runs in an iteration, though no call of it is written there, reads
// the target.
#include "case.h"

enum { N = 4000, M = 100 };
static int idx[N];
static long y[M], seen[N];

static long peek() { return __atomic_load_n(&y[0], __ATOMIC_RELAXED); }
struct Filled {
  long value;
  Filled() : value(peek()) {}
  Filled(long given) : value(given) {}
};
struct Caught {
  long value = 0;
  Caught() = default;
  Caught(const Caught &) : value(peek()) {}
};

static void step() {
  // ie: synchronises
#pragma omp parallel for num_threads(1)
  for (int i = 0; i < N; ++i) {
    const Filled pair[2] = {1};
    seen[i] += pair[1].value;
#pragma omp atomic
    y[idx[i]] += 1;
  }
  // ie: synchronises
#pragma omp parallel for num_threads(1)
  for (int i = 0; i < N; ++i) {
    try {
      if (i % 500 == 499)
        throw Caught();
    } catch (const Caught copy) {
      seen[i] += copy.value;
    }
#pragma omp atomic
    y[idx[i]] += 1;
  }
}

int main() {
  fillIndex(idx, N, M, 1);
  for (int round = 0; round < 6; ++round)
    step();
  CHECKSUM(seen, N);
}

// RUN: %check %s %t

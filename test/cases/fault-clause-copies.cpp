// The copies that clauses make run code, and own memory.
#include "case.h"
#include <vector>

enum { N = 4000, M = 100 };
static int idx[N];
static long y[M], seen, total;

struct Snapshot {
  Snapshot &operator=(const Snapshot &) {
    seen += __atomic_load_n(&y[0], __ATOMIC_RELAXED);
    return *this;
  }
};
struct Tally {
  long *counts = new long[M]();
  Tally() = default;
  Tally(const Tally &) {}
  ~Tally() { delete[] counts; }
};

int main() {
  fillIndex(idx, N, M, 1);
  [[maybe_unused]] Snapshot last;
  Tally tally;
  for (int step = 0; step < 6; ++step) {
    // ie: synchronises
#pragma omp parallel for num_threads(1) lastprivate(last)
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += 1;
    }
    // ie: private-target
#pragma omp parallel for firstprivate(tally) reduction(+ : total)
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      tally.counts[idx[i]] += 1;
      total += idx[i];
    }
  }
  printf("%ld %ld\n", seen, total);
}

// RUN: %check %s %t

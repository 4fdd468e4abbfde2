// Neither `const` nor `restrict` keeps these reads from the target.
#include "case.h"
#include <string.h>

enum { N = 4000, M = 100 };
static int idx[N];
static long seen[N];

static const struct Cache {
  mutable long hits[M] = {};
} cache;

static void throughMutable(long *y) {
  // ie: scatter
#pragma omp parallel for num_threads(1)
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += 1;
    seen[i] += cache.hits[idx[i]];
  }
}

static const long *alias;

static void throughCopy(long *__restrict y) {
  const long *const based = y;
  memcpy(&alias, &based, sizeof alias);
  // ie: scatter
#pragma omp parallel for num_threads(1)
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += 1;
    seen[i] += alias[idx[i]];
  }
}

static void throughLambda(long *__restrict y) {
  [first = y] { alias = first; }();
  // ie: scatter
#pragma omp parallel for num_threads(1)
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += 1;
    seen[i] += alias[idx[i]];
  }
}

int main() {
  static long y[M];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 6; ++step) {
    throughMutable(cache.hits);
    throughCopy(y);
    throughLambda(y);
  }
  CHECKSUM(seen, N);
}

// RUN: %check %s %t

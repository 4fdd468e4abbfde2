// An iteration reads back the element that it has just updated, in a callee. It
// must see at least its own update, which a deferred executor hides.
#include "case.h"

enum { N = 4000, M = 600 };

static int idx[N], y[M];

static int peek(int j) {
  int value;
#pragma omp atomic read
  value = y[j];
  return value;
}

int main(void) {
  long seen = 0;
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
    for (int j = 0; j < M; ++j)
      y[j] = 0;
    // ie: synchronises
#pragma omp parallel for reduction(+ : seen)
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += 1 + i % 3;
      seen += peek(idx[i]) > 0;
    }
  }
  CHECKSUM(y, M);
  printf("%ld\n", seen);
  return 0;
}

// RUN: %check %s %t

// The name of a helper's local class has the helper's in it.
#include "case.h"
#include <cstring>

enum { N = 20000, M = 1024 };
static int idx[N];
static long y[M];

template <class> static long lengthOfName() {
  return long(std::strlen(__PRETTY_FUNCTION__));
}

static void add(int at) {
  struct Tag {};
  const long value = lengthOfName<Tag>();
#pragma omp atomic
  y[at] += value;
}

int main() {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: not-copyable
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      add(idx[i]);
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

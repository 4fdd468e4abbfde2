// A copy would have another name, and another closure type.
#include "case.h"
#include <assert.h>

enum { N = 4000, M = 100 };
static int idx[N], stamp;
static long y[M], out[N];

static void addName(int k) {
  assert(k < M);
#pragma omp atomic
  y[k] += sizeof __func__;
}

template <class Make> static int once(Make make) {
  static const int value = make();
  return value;
}

int main() {
  fillIndex(idx, N, M, 1);
  for (stamp = 1; stamp < 7; ++stamp) {
    // ie: not-copyable
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      addName(idx[i]);
    // ie: not-copyable
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      out[i] += y[idx[i]] + once([] { return stamp; });
  }
  CHECKSUM(out, N);
}

// RUN: %check %s %t

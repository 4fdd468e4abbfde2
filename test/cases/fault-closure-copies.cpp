// Without elision, a mark around a lambda would copy its captures once more.
// Compiler: clang
// Flags: -std=c++14 -fno-elide-constructors
#include "case.h"

enum { N = 4000 };
static int idx[N];
static long y[N];

struct Counted {
  long copies = 0;
  Counted() = default;
  Counted(const Counted &other) : copies(other.copies + 1) {}
};

template <class Body> void forAll(Body body) {
  // ie: instances-differ
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    body(i);
}

int main() {
  const Counted counted;
  fillIndex(idx, N, N, 1);
  for (int step = 0; step < 6; ++step) {
    forAll([counted](int i) {
#pragma omp atomic
      y[idx[i]] += counted.copies;
    });
    forAll([](int i) { y[i] += 1; });
  }
  CHECKSUM(y, N);
}

// RUN: %check %s %t

// A lambda that an executor enters is still the lambda that others call, and
// its captures still name what they named.
#include "case.h"
#include <initializer_list>

enum { N = 8000, M = 400 };
static int idx[N];
static long y[M + N], out[N];

template <class Body> void forAll(int n, const Body &body) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    body(i);
}

// ie: scatter
struct Add {
  long *to;
  void operator()(int i) const {
#pragma omp atomic
    to[idx[i]] += 1;
  }
};

// ie: scatter
struct AddTwice : Add {
  void operator()(int i) const {
#pragma omp atomic
    to[idx[i]] += 2;
  }
};

// ie: scatter
template <int Amount> struct AddConstant {
  void operator()(int i) const {
#pragma omp atomic
    y[idx[i]] += Amount;
  }
};
template struct AddConstant<3>;
template struct AddConstant<4>;

struct Solver {
  long *to;
  void step() {
    // ie: scatter
    forAll(N, [this](int i) {
#pragma omp atomic
      to[idx[i]] -= 1;
    });
  }
};

// Each iteration has an element of its own, after the shared ones.
static void readBack(long *to, const long *from) {
  // ie: scatter
  forAll(N, [to, from](int i) {
    for (const int k : {idx[i], M + i}) {
#pragma omp atomic
      to[k] += 3;
    }
    out[i] += from[M + i];
  });
}

int main() {
  static long other[M + N];
  fillIndex(idx, N, M, 1);
  long *to = y;
  // ie: scatter
  const auto deposit = [&to](int i) {
#pragma omp atomic
    to[idx[i]] += i % 5;
  };
  for (int step = 0; step < 8; ++step) {
    forAll(N, deposit);
    deposit(step);
    to = step % 3 ? y : other;
    forAll(N, Add{y});
    forAll(N, AddTwice{{other}});
    forAll(N, AddConstant<3>());
    forAll(N, AddConstant<4>());
    Solver{y}.step();
    readBack(y, step % 2 ? y : other);
    // ie: off
    forAll(N, [](int i) {
#pragma omp atomic
      y[idx[i]] += 1;
    });
  }
  CHECKSUM(y, M + N);
  CHECKSUM(other, M + N);
  CHECKSUM(out, N);
}

// RUN: %check %s %t -Wshadow -pedantic

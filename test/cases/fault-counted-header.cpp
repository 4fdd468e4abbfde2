// Headers that mean something else outside their loop, or in a cast.
#include "case.h"

enum { N = 20000, M = 1024 };
static int idx[N];
static long y[M];
namespace work {
int i;
}
struct Skip {
  operator int() const { return 100; }
  explicit operator long() const { return 800; }
};

int main() {
  const unsigned long count = N;
  const Skip skip;
  fillIndex(idx, N, M, 1);
  for (unsigned char i = 0; i < 8; ++i) {
// ie: scatter
#pragma omp parallel for
    for (work::i = 0; work::i < N; ++work::i) {
#pragma omp atomic
      y[idx[work::i]] += 1;
    }
// ie: scatter
#pragma omp parallel for
    for (int i = 0; i < static_cast<decltype(i)>(count); ++i) {
#pragma omp atomic
      y[idx[i]] += 1;
    }
// ie: scatter
#pragma omp parallel for
    for (long i = skip; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += 1;
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

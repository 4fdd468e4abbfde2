// A class that is defined in a source file has a subclass in another unit, whose
// method reads the target.
// Second unit: -DSUBCLASS
#include "case.h"

enum { N = 4000, M = 100 };
struct Weight {
  virtual long of(const long *) const { return 1; }
};
const Weight &chosen();

#ifdef SUBCLASS
struct ReadsBack : Weight {
  long of(const long *y) const override { return y[0] % 7; }
};
const Weight &chosen() {
  static const ReadsBack weight;
  return weight;
}
#else
int main() {
  static int idx[N];
  static long y[M];
  fillIndex(idx, N, M, 1);
  const Weight &weight = chosen();
  for (int step = 0; step < 6; ++step) {
    // ie: original
#pragma omp parallel for num_threads(1)
    for (int i = 0; i < N; ++i) {
      const long amount = weight.of(y);
#pragma omp atomic
      y[idx[i]] += amount;
    }
  }
  CHECKSUM(y, M);
}
#endif

// RUN: %check %s %t

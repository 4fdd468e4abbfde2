// The destructor of an operand's temporary changes the update's index.
#include "case.h"

enum { N = 20000, M = 1024 };
static int idx[N];
static long y[M];
struct Advance {
  int &at;
  long value;
  ~Advance() { ++at; }
};

int main() {
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step) {
// ie: unsupported-update
#pragma omp parallel for reduction(+ : y)
    for (int i = 0; i < N; ++i) {
      int at = i / 2;
      y[idx[at]] += Advance{at, 1}.value;
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

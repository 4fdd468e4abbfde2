// The option packs a structure with no attribute, so
// the updated member is not aligned.
// Flags: -fpack-struct -Wno-address-of-packed-member
#include "case.h"

enum { N = 8000, M = 2000 };
struct cell {
  char tag;
  double sum;
};

int main(void) {
  static int idx[N];
  static struct cell cells[M];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 10; ++step) {
    // ie: unsupported-update
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp critical
      cells[idx[i]].sum += i % 8 + step;
    }
  }
  double total = 0;
  for (int j = 0; j < M; ++j)
    total += cells[j].sum * (j % 7 + 1) + cells[j].tag;
  printf("%.0f\n", total);
  return 0;
}

// RUN: %check %s %t

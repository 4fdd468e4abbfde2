// A function that only prints is not pure: it must run as often as it is written.
#include "case.h"

enum { N = 8000, M = 400 };
static int idx[N];

static int team(void) {
  puts("choosing a team");
  return 2;
}
static int cell(int i) {
  if (i == 7)
    puts("seven");
  return idx[i];
}

int main(void) {
  static double y[M];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 3; ++step) {
    // ie: unsupported-update
#pragma omp parallel for num_threads(team())
    for (int i = 0; i < N; ++i) {
#pragma omp critical
      y[cell(i)] = y[cell(i)] + 1;
    }
  }
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

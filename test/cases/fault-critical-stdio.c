// A critical section keeps two writes to a file together. Its lock must stay.
#include "case.h"

enum { N = 4000, M = 500 };

int main(void) {
  static int idx[N];
  static long y[M];
  fillIndex(idx, N, M, 1);
  FILE *log = tmpfile();
  for (int step = 0; step < 6; ++step) {
    // ie: lock-guards-more
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp critical
      {
        y[idx[i]] += 1;
        fprintf(log, "%d ", i);
        fprintf(log, "%d\n", -i);
      }
    }
  }
  rewind(log);
  int a, b, torn = 0;
  while (fscanf(log, "%d %d", &a, &b) == 2)
    torn += a != -b;
  printf("%d torn records\n", torn);
  CHECKSUM(y, M);
  return 0;
}

// RUN: %check %s %t

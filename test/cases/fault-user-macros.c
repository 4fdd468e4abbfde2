// The build defines ordinary words as macros. The runtime's header must not mind.
// Flags: -Dbytes=8 -Dkind=1 -Dview=2 -Dtarget=3 -Dsource=4 -Dcount=5 -Dline=6
#include <stdio.h>

enum { N = 8000, M = 400 };

int main(void) {
  static int idx[N];
  static long y[M];
  for (int i = 0; i < N; ++i)
    idx[i] = i * 37 % M;
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += bytes + kind + view + target + source + count + line;
    }
  }
  for (int i = 0; i < M; ++i)
    printf("%ld\n", y[i]);
  return 0;
}

// RUN: %check %s %t

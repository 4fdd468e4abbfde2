// Output goes into the array that the loop gathers from.
// Flags: -D_POSIX_C_SOURCE=200809L
#include "case.h"

enum { N = 20000 };
static int idx[N];
static char text[N + 1];
static long y[N];

int main(void) {
  fillIndex(idx, N, N, 1);
  for (int step = 0; step < 8; ++step) {
    FILE *out = fmemopen(text, sizeof text, "r+");
    setbuf(out, NULL);
// ie: gather
#pragma omp parallel for num_threads(1)
    for (int i = 0; i < N; ++i) {
      fputc('a' + step, out);
      y[i] += text[idx[i]];
    }
    fclose(out);
  }
  CHECKSUM(y, N);
  return 0;
}

// RUN: %check %s %t

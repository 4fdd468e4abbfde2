// Parallelism is switched off, so a reduction may read its original under another name.
#include "case.h"
#include <omp.h>
enum { N = 2000 };
static int idx[N];
static unsigned rank[N];
static void push(unsigned *to, const unsigned *from) {
// ie: original
#pragma omp parallel for reduction(+ : to[0 : N])
  for (int i = 0; i < N; ++i)
    to[idx[i]] += from[i];
}
int main(void) {
  omp_set_max_active_levels(0);
  fillIndex(idx, N, N, 1);
  for (int i = 0; i < N; ++i)
    rank[i] = 1;
  for (int step = 0; step < 8; ++step)
    push(rank, rank);
  CHECKSUM(rank, N);
}

// RUN: %check %s %t

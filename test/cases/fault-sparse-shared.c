// A gather reads 16 MiB, spread over a sparse 1 GiB shared mapping, such as an
// MPI shared window or a mapped file. No other page may become resident.
#define _GNU_SOURCE
#include "case.h"
#include <sys/mman.h>
#include <unistd.h>

enum { N = 400000, ISLANDS = 256 };

int main(void) {
  static int idx[N];
  static double out[N];
  const size_t bytes = (size_t)1 << 30, page = (size_t)getpagesize();
  double *table = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  unsigned state = 1;
  for (int i = 0; i < N; ++i) {
    idx[i] = nextRandom(&state, ISLANDS) * (int)(bytes / 8 / ISLANDS);
    idx[i] += nextRandom(&state, 8192);
    table[idx[i]] = idx[i] % 8;
  }
  for (int step = 0; step < 6; ++step) {
    // ie: gather
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      out[i] += table[idx[i]];
  }
  static unsigned char resident[1 << 18];
  size_t pages = 0;
  if (mincore(table, bytes, resident))
    return 1;
  for (size_t i = 0; i < bytes / page; ++i)
    pages += resident[i] & 1;
  printf("%zu MiB resident\n", pages * page >> 20);
  CHECKSUM(out, N);
  return 0;
}

// RUN: %check %s %t

// C lets a program read another member of a union than it wrote. Each cell is
// one iteration's own.
#include "case.h"
#include <stdint.h>

enum { N = 50000 };
union Cell {
  uint64_t both;
  uint32_t half[2];
};

int main(void) {
  static int place[N];
  static union Cell cell[N];
  static uint32_t out[N];
  for (int i = 0; i < N; ++i)
    place[i] = (int)(i * 7919L % N);
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      cell[place[i]].both += 0x100000001u;
      out[i] += cell[place[i]].half[0];
    }
  }
  long total = 0;
  for (int i = 0; i < N; ++i)
    total += out[i];
  printf("%ld\n", total);
  return 0;
}

// RUN: %check %s %t

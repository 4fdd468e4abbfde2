#include "detail/indirect.h"
#include "kernel.h"
#include <stdio.h>

int main(void) {
  static int index[items];
  static long sums[bins], counts[bins];
  for (int i = 0; i < items; ++i)
    index[i] = i * 7 % bins;
  for (int step = 0; step < 5; ++step) {
    scatter(sums, index);
    tally(counts, index);
  }
  printf("sum %ld, count %ld\n", sums[7], counts[7]);
  printKernelPosition();
  return 0;
}

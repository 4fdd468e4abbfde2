#include "kernel.h"
#include <stdio.h>

void scatter(long *sums, const int *index) {
#pragma omp parallel for
  for (int i = 0; i < items; ++i) {
#pragma omp atomic
    sums[index[i]] += i;
  }
}

void printKernelPosition(void) {
  printf("%s:%d %s\n", __FILE__, __LINE__, sizesFile());
}

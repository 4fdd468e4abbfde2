#pragma once
#include "sizes.h"

static inline void tally(long *counts, const int *index) {
#pragma omp parallel for
  for (int i = 0; i < items; ++i) {
#pragma omp atomic
    counts[index[i]] += 1;
  }
}

// Rows under atomics and under one lock, extremes in C's spellings, a chain of
// terms, and pragmas inside #ifdef.
#include "case.h"
#include <complex.h>
#include <math.h>
#include <omp.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum { N = 3000, M = 300, Width = 13 };

static void addRows(float *restrict y, const float *x, const int *idx, int w) {
#ifdef _OPENMP
  // ie: scatter
#pragma omp parallel for
#endif
  for (int i = 0; i < N; ++i) {
    float *row = y + idx[i] * w;
    for (int r = 0; r < w; ++r) {
#ifdef _OPENMP
#pragma omp atomic
#endif
      row[r] += x[r] * (float)(i % 3);
    }
  }
}

int main(void) {
  static int idx[N];
  static float rows[M * Width], x[Width] = {1, 2, 3, 4, 5, 6, 7};
  static double high[M], low[M], sum[M], count[M], table[M][3];
  static double complex wave[M];
  static omp_lock_t locks[M];
  fillIndex(idx, N, M, 1);
  for (int j = 0; j < M; ++j)
    omp_init_lock(&locks[j]);
  for (int step = 0; step < 6; ++step) {
    addRows(rows, x, idx, Width);
#pragma omp parallel
    {
      // ie: scatter
#pragma omp for nowait schedule(dynamic, 8)
      for (int i = 0; i < N; ++i) {
        const int j = idx[i];
        const double v = i * step % 101 - 50;
        omp_set_lock(&locks[j]);
        sum[j] = sum[j] + v - 1;
        count[j]++;
        for (int k = 0; k < 3; ++k)
          table[j][k] += k * v;
        omp_unset_lock(&locks[j]);
#pragma omp critical
        {
          high[j] = MAX(high[j], v);
          low[j] = fmin(low[j], v);
          wave[j] += v + step * I;
        }
      }
    }
  }
  CHECKSUM(rows, M * Width);
  CHECKSUM(high, M);
  CHECKSUM(low, M);
  CHECKSUM(sum, M);
  CHECKSUM(count, M);
  CHECKSUM(table, M);
  CHECKSUM(wave, M);
  return 0;
}

// RUN: %check %s %t

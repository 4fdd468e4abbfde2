// Has a loop of each shape, so that its rewritten form uses the whole header.
#include <stdio.h>

enum { N = 3000, ROW = 4 };
static double y[N * ROW + 1], x[N], out[N];
static int idx[N];

static void add(double *to, double value) {
#pragma omp atomic
  *to += value;
}

static void scatter(double *to, const double *from, const int *at, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    const int k = at[i] * ROW;
    for (int c = 0; c < ROW; ++c) {
#pragma omp atomic
      to[k + c] += from[i];
    }
#pragma omp atomic
    to[k] += 1;
#pragma omp atomic
    to[k + 1] += from[at[i]];
    add(to + k, 2);
  }
}

static void locked(double *to, const double *from, const int *at, int n) {
#pragma omp for
  for (int i = 0; i < n; ++i) {
#pragma omp critical
    to[at[i]] += from[i];
  }
}

static void gather(double *to, const double *from, const int *at, int n) {
#pragma omp for nowait
  for (int i = 0; i < n; ++i)
    to[i] += from[at[i]];
}

void step(double *to, const double *from, double *copy) {
  scatter(to, from, idx, N);
#pragma omp parallel
  {
    locked(to, from, idx, N);
    gather(copy, to, idx, N);
  }
}

int main(void) {
  double sum = 0;
  for (int i = 0; i < N; ++i) {
    idx[i] = i * i % N;
    x[i] = i % 7;
  }
  for (int count = 0; count < 5; ++count)
    step(y, x, out);
  for (int i = 0; i < N; ++i)
    sum += (out[i] + y[i * ROW + i % ROW]) * (i % 13);
  printf("%.0f\n", sum);
}

// A store comes after the update in its right side, though its address may be
// computed first.
//
// RUN: ie-wrap gcc -fopenmp %s -o %t
// RUN: env IE_STRATEGY=buffer IE_CALL_PATH=valid %t | FileCheck %s
// RUN: ie-wrap clang-19 -fopenmp %s -o %t
// RUN: env IE_STRATEGY=buffer IE_CALL_PATH=valid %t | FileCheck %s
// CHECK: stored 2000, doubled 2000, nested 2000, passed 2000

#include <stdio.h>

enum { count = 1000 };
static double values[count];
static int order[count];

static double bump(double *y, int k) {
#pragma omp atomic
  y[k] += 1;
  return 2;
}

static double relay(double *y, int k) { return bump(y, k); }

void stored(double *y, double *w, const int *index) {
#pragma omp parallel for
  for (int i = 0; i < count; ++i)
    w[index[i]] = bump(y, index[i]);
}

void doubled(double *y, double *w, const int *index) {
#pragma omp parallel for
  for (int i = 0; i < count; ++i)
    (w[index[i]]) *= bump(y, index[i]);
}

void nested(double *y, double *w, const int *index) {
#pragma omp parallel for
  for (int i = 0; i < count; ++i)
    w[index[i]] = relay(y, index[i]);
}

static void put(double *to, double value) { *to = value; }

void passed(double *y, double *w, const int *index) {
#pragma omp parallel for
  for (int i = 0; i < count; ++i)
    put(&w[index[i]], bump(y, index[i]));
}

static double sumAfter(void (*loop)(double *, double *, const int *)) {
  double sum = 0;
  for (int step = 0; step < 4; ++step) {
    for (int i = 0; i < count; ++i)
      values[i] = 0, order[i] = i * 7 % count;
    loop(values, values, order);
  }
  for (int i = 0; i < count; ++i)
    sum += values[i];
  return sum;
}

int main(void) {
  printf("stored %g, ", sumAfter(stored));
  printf("doubled %g, ", sumAfter(doubled));
  printf("nested %g, ", sumAfter(nested));
  printf("passed %g\n", sumAfter(passed));
}

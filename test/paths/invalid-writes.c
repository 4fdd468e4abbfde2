// A write to an index array, here through an alias made inside the loop, costs
// only the call that follows it its plan.
// RUN: ie-wrap gcc -std=c99 -O1 %{strictly} %s -o %t
// RUN: env IE_STRATEGY=owner %count %t %s | FileCheck %s

enum { N = 4096, Steps = 4, Inner = 3 };
static long A1[N], A2[N], C[N];
static int B1[N], B2[N], E[N];

static void func(long *target, const int *index) {
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    target[index[i]] += 1;
  }
}

static void foo(long *A, const int *B) {
  func(A, B);
  func(C, E);
  for (int i = 0; i < Inner; ++i)
    func(A, B);
}

#include <string.h>
#define CASE(name) (argc > 1 && strcmp(argv[1], #name) == 0)

int main(int argc, char **argv) {
  for (int i = 0; i < N; ++i)
    B1[i] = B2[i] = E[i] = i;
  // Three index arrays, and three writes that come after B2 has a plan.
  // CHECK: written: 60 of 60 valid, inspector 6, executor 54
  // CHECK: untouched: 60 of 60 valid, inspector 3, executor 57
  const int writes = CASE(written) && !CASE(untouched);
  for (int step = 0; step < Steps; ++step) {
    foo(A1, B1);
    int *alias = B2;
    for (int i = 0; writes && i < N; ++i)
      alias[i] = N - 1 - alias[i];
    foo(A2, B2);
  }
  for (int step = 0; step < Steps; ++step)
    foo(A2, B2);

  for (int i = 0; i < N; ++i)
    if (A1[i] != Steps * (Inner + 1) || A2[i] != 2 * A1[i] || C[i] != 3 * Steps)
      return 1;
  return 0;
}

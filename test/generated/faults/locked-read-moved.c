// A critical section's read and update are one step, also when the target has
// moved out of the plan.
//
// RUN: ie-wrap gcc -fopenmp %s -o %t
// RUN: env IE_STRATEGY=buffer IE_CALL_PATH=valid %t | FileCheck %s
// CHECK: 0 wrong

#include <stdio.h>

enum { count = 8, steps = 8 };
static unsigned arrays[steps][4096];
static int zeros[count];

void triple(unsigned *y, const unsigned *in, const int *index) {
#pragma omp parallel for
  for (int i = 0; i < count; ++i) {
    const int k = index[i];
#pragma omp critical
    y[k] += 2 * in[k];
  }
}

int main(void) {
  int wrong = 0;
  for (int step = 0; step < steps; ++step) {
    arrays[step][0] = 1;
    triple(arrays[step], arrays[step], zeros);
    wrong += arrays[step][0] != 6561;
  }
  printf("%d wrong\n", wrong);
}

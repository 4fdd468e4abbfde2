// One rewritable loop, and a `main` made of cases for count.py to run.
#include <string.h>

enum { N = 64 };
static int idx[N];
static long y[N];

static void kernel(void) {
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += i;
  }
}

#define CASE(name) if (argc > 1 && strcmp(argv[1], #name) == 0)

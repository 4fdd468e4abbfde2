// The combiner of an omp for compares scores, each updated by one iteration alone.
#include "case.h"
enum { N = 4096, M = 512 };
static int idx[N];
static double score[N];
static int better(int a, int b) { return score[b] > score[a] ? b : a; }
#pragma omp declare reduction(best:int : omp_out = better(omp_out, omp_in))    \
    initializer(omp_priv = 0)
int main(void) {
  fillIndex(idx, N, M, 1);
  for (int i = 0; i < N; ++i)
    idx[i] = i * 5 % N;
  for (int step = 0; step < 8; ++step) {
    int top = 0;
#pragma omp parallel
// ie: unknown-call
#pragma omp for reduction(best : top) schedule(static)
    for (int i = 1; i < N; ++i) {
#pragma omp atomic
      score[idx[i]] += i + step;
      if (i == 100 + step)
        top = idx[i];
    }
    printf("%d\n", top);
    for (int i = 0; i < N; ++i)
      score[i] = 0;
  }
  return 0;
}

// RUN: %check %s %t

#include <stdio.h>

enum { N = 1000, M = 10 };
static int idx[N];
static long y[M], seen;

int main(void) {
  for (int step = 0; step < 5; ++step) {
#pragma omp parallel for num_threads(1)
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += i;
#ifdef READS_BACK
      seen += y[0];
#endif
    }
  }
  printf("%ld %ld\n", y[0], seen);
  return 0;
}

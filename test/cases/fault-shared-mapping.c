// Two processes run the same rewritten loop on one shared mapping, as MPI ranks
// do on a shared window.
#define _DEFAULT_SOURCE
#include "case.h"
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 20000, M = 500 };

int main(void) {
  static int idx[N];
  fillIndex(idx, N, M, 1);
  long *y = mmap(NULL, M * sizeof *y, PROT_READ | PROT_WRITE,
                 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const pid_t child = fork();
  for (int step = 0; step < 2000; ++step) {
    // ie: scatter
#pragma omp parallel for num_threads(1)
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += 1;
    }
  }
  if (!child)
    _exit(0);
  wait(NULL);
  long total = 0;
  for (int k = 0; k < M; ++k)
    total += y[k];
  printf("%ld\n", total);
  return 0;
}

// RUN: %check %s %t

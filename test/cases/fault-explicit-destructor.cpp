// A destructor that is called by name reads what was just updated.
#include "case.h"
#include <new>

enum { N = 20000, M = N };
static int idx[N];
static long y[M];
struct Job {
  long sum;
  int id;
  ~Job() { y[id] += sum; }
};
static Job *const jobs = static_cast<Job *>(operator new(N * sizeof(Job)));

int main() {
  for (int i = 0; i < N; ++i)
    idx[i] = i * 7 % N;
  for (int step = 0; step < 8; ++step) {
    for (int i = 0; i < N; ++i)
      new (jobs + i) Job{1, i};
// ie: unknown-call
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      jobs[idx[i]].sum += 3;
      jobs[idx[i]].~Job();
    }
  }
  CHECKSUM(y, M);
}

// RUN: %check %s %t

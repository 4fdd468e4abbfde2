// A declared reduction merges its tallies with a library routine that scatters.
#include "case.h"
constexpr int N = 20000, M = 500, K = 16;
static int idx[N], y[M], slot[K];
struct Tally {
  int count[K] = {};
};
static void merge(int *to, const int *from) {
// ie: original
#pragma omp parallel for
  for (int k = 0; k < K; ++k) {
#pragma omp atomic
    to[slot[k]] += from[slot[k]];
  }
}
#pragma omp declare reduction(join:Tally : merge(omp_out.count, omp_in.count))
int main() {
  fillIndex(idx, N, M, 1);
  for (int k = 0; k < K; ++k)
    slot[k] = k * 5 % K;
  Tally tally;
  for (int step = 0; step < 8; ++step) {
// ie: synchronises
#pragma omp parallel for reduction(join : tally)
    for (int i = 0; i < N; ++i) {
      tally.count[i % K] += 1;
#pragma omp atomic
      y[idx[i]] += 1;
    }
  }
  CHECKSUM(y, M);
  CHECKSUM(tally.count, K);
}

// RUN: %check %s %t

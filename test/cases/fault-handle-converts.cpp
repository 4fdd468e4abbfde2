// std::accumulate adds up handles, each of which converts to a reference into the target.
#include "case.h"
#include <numeric>

enum { N = 8000, M = N };
static int idx[N];
static double y[M];
static double out[N];
struct Node {
  int id;
  operator const double &() const { return y[id]; }
};

int main() {
  for (int i = 0; i < N; ++i)
    idx[i] = (int)(i * 7919L % N);
  for (int step = 0; step < 8; ++step) {
// ie: may-alias
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp atomic
      y[idx[i]] += 1 + i % 3;
      const Node nodes[2] = {{idx[i]}, {idx[i]}};
      out[i] = std::accumulate(nodes, nodes + 2, 0.0);
    }
  }
  CHECKSUM(y, M);
  CHECKSUM(out, N);
}

// RUN: %check %s %t

// The update is a swap behind a wrapper, in a functor whose array alternates.
// Long rows get a nested loop, and two kinds of vertex share the pragma.
// Flags: -fno-strict-aliasing
#include "case.h"
#include <cstdlib>
#include <omp.h>
#include <utility>

enum { N = 2000, Degree = 6 };
static int edges[N * Degree];

template <class T> bool trySwap(T *place, T seen, T wanted) {
  if (sizeof(T) == 4)
    return __sync_bool_compare_and_swap((int *)place, *(int *)&seen,
                                        *(int *)&wanted);
  else if (sizeof(T) == 8)
    return __sync_bool_compare_and_swap((long *)place, *(long *)&seen,
                                        *(long *)&wanted);
  std::abort();
}

// It converts the values, and so is no swap of their bits.
static bool swapWhole(double *place, double seen, double wanted) {
  return __sync_bool_compare_and_swap((long *)place, *(long *)&seen,
                                      (long)wanted & 0);
}

struct Push {
  const double *from;
  double *to;
  void update(int u, int v) const {
    volatile double seen, wanted;
    do {
      seen = to[v];
      wanted = seen + from[u];
    } while (!trySwap(&to[v], seen, wanted));
  }
};

// ie: scatter
struct Forward {
  template <class Visit> void forEdges(int u, const Visit &visit) const {
#pragma omp parallel for
    for (int j = 0; j < Degree; ++j)
      visit.update(u, edges[u * Degree + j]);
  }
};

// ie: scatter
struct Backward {
  template <class Visit> void forEdges(int u, const Visit &visit) const {
    for (int j = Degree; j > 0; --j)
      visit.update(u, edges[u * Degree + j - 1]);
  }
};

template <class Vertex> void edgeMap(const Vertex *vertices, Push push) {
#pragma omp parallel for
  for (int u = 0; u < N; ++u)
    vertices[u].forEdges(u, push);
}

static void clear(double *y) {
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    double seen;
    do
      seen = y[edges[i]];
    while (!swapWhole(&y[edges[i]], seen, seen + 1));
  }
}

// Without its pragma, the inner loop would see the outer thread's number.
static void countByThread(long *y) {
  // ie: synchronises
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp parallel for
    for (int j = 0; j < 1; ++j) {
#pragma omp atomic
      y[edges[i]] += 1 + omp_get_thread_num();
    }
  }
}

int main() {
  static Forward forward[N];
  static Backward backward[N];
  static double first[N], second[N];
  static long counts[N];
  double *from = first, *to = second;
  fillIndex(edges, N * Degree, N, 1);
  fillValues(from, N, 2);
  for (int step = 0; step < 8; ++step) {
    edgeMap(forward, {from, to});
    edgeMap(backward, {from, to});
    std::swap(from, to);
    countByThread(counts);
  }
  CHECKSUM(from, N);
  for (int step = 0; step < 4; ++step)
    clear(to);
  CHECKSUM(to, N);
  CHECKSUM(counts, N);
}

// RUN: %check %s %t

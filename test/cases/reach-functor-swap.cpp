// A graph library's edge map: the update is in a functor, and is spelled as a
// compare-and-swap loop on the bits of a double.
#include "case.h"
#include <cstring>
#include <vector>

template <class T> void addTo(T *place, T amount) {
  long *const bits = reinterpret_cast<long *>(place);
  long seen, wanted;
  do {
    seen = __atomic_load_n(bits, __ATOMIC_RELAXED);
    T value;
    std::memcpy(&value, &seen, sizeof value);
    value += amount;
    std::memcpy(&wanted, &value, sizeof value);
  } while (!__sync_bool_compare_and_swap(bits, seen, wanted));
}

// ie: scatter
struct Push {
  const double *rank;
  double *incoming;
  void operator()(int from, int to) const { addTo(&incoming[to], rank[from]); }
};

struct Graph {
  std::vector<int> start, edge;
  template <class Visit> void forNeighbours(int u, Visit visit) const {
    for (int j = start[u]; j < start[u + 1]; ++j)
      visit(u, edge[j]);
  }
};

template <class Visit> void edgeMap(const Graph &graph, Visit visit) {
#pragma omp parallel for schedule(dynamic, 64)
  for (int u = 0; u < int(graph.start.size()) - 1; ++u)
    graph.forNeighbours(u, visit);
}

int main() {
  const int n = 2000;
  Graph graph{std::vector<int>(n + 1), {}};
  fillRows(graph.start.data(), n, 8, 1);
  graph.edge.resize(graph.start[n]);
  fillIndex(graph.edge.data(), graph.start[n], n, 2);
  std::vector<double> rank(n), incoming(n);
  fillValues(rank.data(), n, 3);
  for (int step = 0; step < 8; ++step)
    edgeMap(graph, Push{rank.data(), incoming.data()});
  CHECKSUM(incoming.data(), n);
}

// RUN: %check %s %t

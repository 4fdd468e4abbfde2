// The indices come from a range-for or an iterator over adjacency lists. There
// is no index subscript to match, and no single index array.
#include "case.h"
#include <vector>

int main() {
  const int n = 1500;
  std::vector<std::vector<int>> graph(n);
  for (int u = 0; u < n; ++u) {
    graph[u].resize(u % 7);
    fillIndex(graph[u].data(), u % 7, n, 977u * u);
  }
  std::vector<long> rank(n), degree(n);
  for (int step = 0; step < 8; ++step) {
    // ie: scatter
#pragma omp parallel for
    for (int u = 0; u < n; ++u)
      for (int v : graph[u]) {
#pragma omp atomic
        rank[v] += u + step;
      }
    // ie: scatter
#pragma omp parallel for
    for (auto list = graph.begin(); list < graph.end(); ++list)
      for (auto it = list->cbegin(); it != list->cend(); ++it) {
#pragma omp atomic
        degree[*it] += long(list->size());
      }
  }
  CHECKSUM(rank.data(), n);
  CHECKSUM(degree.data(), n);
}

// RUN: %check %s %t

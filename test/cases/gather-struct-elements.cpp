// The gathered elements are structs, read by field and bound by reference. A
// reference into a replica has the wrong address, which the loop uses.
#include "case.h"
#include <vector>

struct Node {
  double x, y;
  int colour;
};

int main() {
  const int n = 4000, m = 1000;
  std::vector<Node> nodes(m);
  std::vector<int> idx(n);
  std::vector<double> out(n);
  fillIndex(idx.data(), n, m, 1);
  for (int step = 0; step < 8; ++step) {
    for (int j = 0; j < m; ++j)
      nodes[j] = {double(j % 9), double(step), (j + step) % 4};
    // ie: gather
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
      out[i] += nodes[idx[i]].x * nodes[idx[i]].colour + nodes[idx[i]].y;
    // ie: gather
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
      const Node &node = nodes[idx[i]];
      out[i] += node.x + double(&node - nodes.data());
    }
  }
  CHECKSUM(out.data(), n);
}

// RUN: %check %s %t

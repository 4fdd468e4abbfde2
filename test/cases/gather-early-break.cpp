// A bottom-up search leaves each row at the first hit, which moves from step to
// step. A tape that is consumed in order goes out of step with the loop.
#include "case.h"
#include <vector>

int main() {
  const int n = 3000;
  std::vector<int> start(n + 1), frontier(n);
  std::vector<long> parents(n);
  fillRows(start.data(), n, 9, 1);
  std::vector<int> neighbour(start[n]);
  fillIndex(neighbour.data(), start[n], n, 2);
  for (int step = 0; step < 12; ++step) {
    fillIndex(frontier.data(), n, 2 + step / 4, step / 4);
    // ie: gather
#pragma omp parallel for schedule(dynamic, 64)
    for (int v = 0; v < n; ++v)
      for (int j = start[v]; j < start[v + 1]; ++j)
        if (frontier[neighbour[j]] == 0) {
          parents[v] = 3 * parents[v] + neighbour[j];
          break;
        }
  }
  CHECKSUM(parents.data(), n);
}

// RUN: %check %s %t

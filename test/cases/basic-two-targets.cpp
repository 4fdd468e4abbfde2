// Two targets of different types and sizes, and a scalar reduction beside
// them. A shared plan mixes the targets up; a lost clause loses the total.
#include "case.h"
#include <vector>

int main() {
  const int n = 4000, cells = 1500, kinds = 13;
  std::vector<int> cell(n), kind(n), population(kinds);
  std::vector<double> weight(n), mass(cells);
  fillIndex(cell.data(), n, cells, 1);
  fillIndex(kind.data(), n, kinds, 2);
  double total = 100;
  for (int step = 0; step < 8; ++step) {
    fillValues(weight.data(), n, step);
    // ie: scatter
#pragma omp parallel for reduction(+ : total)
    for (std::size_t i = 0; i < cell.size(); ++i) {
#pragma omp atomic
      mass[cell[i]] += weight[i];
#pragma omp atomic
      ++population[kind[i]];
      total += weight[i];
    }
  }
  CHECKSUM(mass.data(), cells);
  CHECKSUM(population.data(), kinds);
  printf("%.0f\n", total);
}

// RUN: %check %s %t

// The arrays are private members, reached through this, operator() and
// operator[]. Matching only built-in subscripts finds no scatter here.
#include "case.h"
#include <vector>

class Field {
  std::vector<double> values;
  int width;

public:
  Field(int rows, int width) : values(rows * width), width(width) {}
  double &operator()(int row, int k) { return values[row * width + k]; }
  void print() const { CHECKSUM(values.data(), values.size()); }
};

class Map {
  std::vector<int> entries;

public:
  Map(int n, int range) : entries(n) { fillIndex(entries.data(), n, range, 1); }
  int operator[](int i) const { return entries[i]; }
};

class Solver {
  int edges = 4000;
  Map node{edges, 500};
  Field residual{500, 2};

public:
  void assemble(int step) {
    // ie: scatter
#pragma omp parallel for
    for (int e = 0; e < edges; ++e) {
#pragma omp atomic
      this->residual(node[e], e & 1) += step + e % 5;
    }
  }
  void print() const { residual.print(); }
};

int main() {
  Solver solver;
  for (int step = 0; step < 8; ++step)
    solver.assemble(step);
  solver.print();
}

// RUN: %check %s %t

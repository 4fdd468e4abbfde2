// Products with the banded matrix of a mesh that is refined at one end, so that
// the first rows are the longest and equal shares of them are unequal work.
#include "inputs.h"

static void multiply(const Csr &matrix, const std::vector<double> &x,
                     std::vector<double> &y) {
#pragma omp parallel for
  for (int row = 0; row < matrix.rows; ++row) {
    double sum = 0;
    for (int j = matrix.start[row]; j < matrix.start[row + 1]; ++j)
      sum += x[matrix.column[j]];
    y[row] = 0.15 + 0.85 * sum / (matrix.start[row + 1] - matrix.start[row]);
  }
}

int main() {
  Edges edges;
  edges.nodes = 1 << 19;
  for (int node = 0; node < edges.nodes; ++node)
    for (int k = 0; k < (node < edges.nodes / 4 ? 81 : 7); ++k)
      edges.add(node, (node + 3 * k) % edges.nodes);
  const Csr matrix = toCsr(edges);
  Random random;
  std::vector<double> x(matrix.rows), y(matrix.rows);
  for (double &entry : x)
    entry = random.unit();

  const double start = omp_get_wtime();
  for (int sweep = 0; sweep < 300; ++sweep) {
    multiply(matrix, x, y);
    x.swap(y);
  }
  report(start, x);
}

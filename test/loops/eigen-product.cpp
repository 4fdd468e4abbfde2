// Eigen's own sparse product runs an executor, also from a system header.
// RUN: ie-wrap g++ -O1 -fopenmp -DNDEBUG -isystem /usr/include/eigen3 %s -o %t
// RUN: env OMP_NUM_THREADS=2 IE_STRATEGY=stream IE_CALL_PATH=valid IE_STATS=%t.json %t
// RUN: FileCheck %s < %t.json
// CHECK: SparseDenseProduct.h{{.*}}"kind":"gather"{{.*}}"executor":{{[1-9]}}

#include <Eigen/SparseCore>

int main() {
  const int n = 30000;
  const auto column = [](int row) { return row * 7919 % n; };
  Eigen::SparseMatrix<double, Eigen::RowMajor> matrix(n, n);
  matrix.reserve(Eigen::VectorXi::Ones(n));
  for (int row = 0; row < n; ++row)
    matrix.insert(row, column(row)) = 2;
  Eigen::VectorXd x = Eigen::VectorXd::LinSpaced(n, 1, n), y(n);
  for (int step = 0; step < 8; ++step) {
    y.noalias() = matrix * x;
    for (int row = 0; row < n; ++row)
      if (y[row] != 2 * x[column(row)])
        return 1;
    x.swap(y);
  }
}

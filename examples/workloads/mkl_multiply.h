// graph_pull's product by MKL's inspector-executor, for examples/bench.
#pragma once

#include "inputs.h"

#include <mkl.h>

inline void mklMultiply(const Csr &matrix, const std::vector<double> &value,
                        const std::vector<double> &x, std::vector<double> &y) {
  constexpr matrix_descr general = {SPARSE_MATRIX_TYPE_GENERAL, {}, {}};
  static sparse_matrix_t handle = nullptr;
  if (!handle) {
    int *start = const_cast<int *>(matrix.start.data());
    mkl_sparse_d_create_csr(&handle, SPARSE_INDEX_BASE_ZERO, matrix.rows,
                            matrix.rows, start, start + 1,
                            const_cast<int *>(matrix.column.data()),
                            const_cast<double *>(value.data()));
    mkl_sparse_set_mv_hint(handle, SPARSE_OPERATION_NON_TRANSPOSE, general,
                           100);
    mkl_sparse_optimize(handle);
  }
#pragma omp parallel for
  for (int row = 0; row < matrix.rows; ++row)
    y[row] = 0.15;
  mkl_sparse_d_mv(SPARSE_OPERATION_NON_TRANSPOSE, 1, handle, general, x.data(),
                  1, y.data());
}

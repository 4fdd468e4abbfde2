// In C++ a comma expression is an lvalue, and is watched as one.
//
// RUN: ie-rewrite %s --report=text -- -fopenmp | FileCheck %s
// CHECK: scatter loop in 'readBack' rewritten

void readBack(double *y, const double *in, double *out, const int *index) {
#pragma omp parallel for
  for (int i = 0; i < 1000; ++i) {
    int k = 0;
#pragma omp atomic
    y[index[i]] += 1;
    out[i] = (k = index[i], in[k]);
  }
}

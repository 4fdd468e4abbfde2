// With loops.c, its rewritten form uses every name that the rewriter emits.
#include <complex>
#include <cstdio>
#include <vector>

constexpr int N = 3000, M = 100;
static int idx[N];

void add(double *to, double value) {
#pragma omp atomic
  *to += value;
}

static void throughVectors(std::vector<double> &y, const std::vector<double> &x,
                           const std::vector<double> *rows) {
#pragma omp parallel for schedule(dynamic, 16)
  for (int i = 0; i < N; ++i) {
    const std::vector<double> row = rows[i % 2];
    add(&y[idx[i]], x[idx[i]] + row[0]);
  }
}

void complexes(std::complex<double> *z, const double *x) {
  for (int round = 0; round < 3; ++round) {
#pragma omp parallel for
    for (int i = 0; i < N; ++i) {
#pragma omp critical
      z[idx[i]] += std::complex<double>(x[idx[i]], 1);
    }
  }
}

void reduced(double *y) {
#pragma omp parallel for reduction(+ : y[ : M])
  for (int i = 0; i < N; ++i)
    y[idx[i]] += 1;
}

static void neverValid(double *y) {
#pragma omp parallel num_threads(1)
#pragma omp single
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += 2;
  }
}

static void count(double *y) {
  int last = 0;
#ifdef _OPENMP
#pragma omp parallel for lastprivate(last)
#endif
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += 3;
    last = i;
  }
  y[1] += last;
}

int main() {
  std::vector<double> y(M), x(M, 2), rows[2] = {{1}, {2}};
  static std::complex<double> z[M];
  for (int i = 0; i < N; ++i)
    idx[i] = i * i % M;
  for (int step = 0; step < 5; ++step) {
    throughVectors(y, x, rows);
    complexes(z, x.data());
    reduced(y.data());
    neverValid(y.data());
    count(y.data());
#pragma omp parallel num_threads(1)
#pragma omp single
    count(y.data());
  }
  double sum = 0;
  for (int k = 0; k < M; ++k)
    sum += (y[k] + z[k].real() + 3 * z[k].imag()) * (k % 13);
  std::printf("%.0f\n", sum);
}

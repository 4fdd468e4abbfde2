void plain(double *y, const int *idx, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
#pragma omp atomic
    y[idx[i]] += 1;
  }
}

void hidesRuntime(double *y, const int *idx, int n, int ie_endFrame) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
#pragma omp atomic
    y[idx[i]] += ie_endFrame;
  }
}

void withAttribute(double *y, const int *idx, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    [[omp::directive(atomic)]] y[idx[i]] += 1;
  }
}

void opaque(long *);

void regular(long *y) {
#pragma omp parallel for
  for (int i = 0; i < 100; ++i)
    y[i] = i; // </pre><script>document.title = "run"</script> &amp;
}

void refused(long *y, const int *index) {
#pragma omp parallel for
  for (int i = 0; i < 100; ++i) {
    opaque(y);
#pragma omp atomic
    y[index[i]] += i;
  }
}

template <class T> void scatter(T *y, const int *index) {
#pragma omp parallel for
  for (int i = 0; i < 100; ++i) {
#pragma omp atomic
    y[index[i]] += i;
  }
}

void solve(long *y, const int *index) {
  for (int step = 0; step < 10; ++step)
    scatter(y, index);
}

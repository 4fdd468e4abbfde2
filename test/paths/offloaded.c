// A function that a `target` region calls is device code, declared or not.
// RUN: ie-rewrite --report=json %s | %{paths} | FileCheck %s
// CHECK: kernel: offloaded
static void kernel(long *y, const int *idx) {
#pragma omp parallel for
  for (int i = 0; i < 9; ++i) {
#pragma omp atomic
    y[idx[i]] += i;
  }
}

void offload(long *y, const int *idx) {
  for (int step = 0; step < 3; ++step) {
#pragma omp target map(y[ : 9], idx[ : 9])
    kernel(y, idx);
  }
}

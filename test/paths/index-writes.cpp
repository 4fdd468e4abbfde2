// For each call path, the report says whether the index array changes.
// RUN: ie-rewrite --report=json %s | %{paths} | FileCheck %s
#include <algorithm>
#include <vector>

static int first[9], second[9], spare[9];
static double y[9];
void elsewhere();

static void kernel(const int *idx) {
#pragma omp parallel for
  for (int i = 0; i < 9; ++i) {
#pragma omp atomic
    y[idx[i]] += i;
  }
}

static void fill(int *p) { p[0] = 1; }
static void relay(const int *idx) { kernel(idx); }

// CHECK: kernel: rewritten
int main(int argc, char **) {
  fill(first);
  for (int step = 0; step < 9; ++step) {
    // CHECK-DAG: for:[[@LINE-1]] main:[[@LINE+1]] relay:{{.*}} valid invariant
    relay(first);
    int *alias = argc > 1 ? second : spare;
    fill(alias);
    // CHECK-DAG: main:[[@LINE+1]] relay:{{.*}} valid written at 18
    relay(second);
  }
  // CHECK-DAG: main:[[@LINE+2]] relay:{{.*}} valid invariant
  for (int step = 0; step < 9; ++step)
    relay(second);

  std::vector<int> sorted(9), kept(9);
  for (int step = 0; step < 9; ++step) {
    std::sort(sorted.begin(), sorted.end());
    // CHECK-DAG: main:[[@LINE+1]] kernel:{{.*}} valid written at [[@LINE-1]]
    kernel(sorted.data());
    // CHECK-DAG: main:[[@LINE+1]] kernel:{{.*}} valid invariant
    kernel(&kept[0]);
  }
  for (int step = 0; step < 9; ++step) {
    elsewhere();
    // CHECK-DAG: main:[[@LINE+1]] kernel:{{.*}} valid unknown
    kernel(first);
#pragma omp task
    // CHECK-DAG: task:[[@LINE-1]] main:[[@LINE+1]] kernel:{{.*}} invalid
    kernel(first);
  }
}

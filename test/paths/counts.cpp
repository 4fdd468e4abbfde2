// A guard tells its loop's count where that is safe to ask, and whether the loop may
// end sooner.
// RUN: ie-rewrite %s | grep -v '^ *//' | FileCheck %s --implicit-check-not=IE_HAS_COUNT

#include <cstdlib>
#include <vector>

int idx[1000], next();
double x[1000], y[1000];

static void kernel() {
#pragma omp parallel for
  for (int i = 0; i < 1000; ++i)
    y[i] += x[idx[i]];
}

void counted(int steps, const std::vector<int> &times) {
  // CHECK: IE_HAS_COUNT({{.*}}, IE_TRIPS((1), (steps)) + 1, 1);
  for (int step = 1; step <= steps; ++step) {
    for (int k = 0;; ++k)
      if (k > step)
        break;
    kernel();
  }
  // CHECK: IE_HAS_COUNT({{.*}}, IE_TRIPS((0), (times.size())), 0);
  for (unsigned step = 0; step < times.size(); ++step) {
    kernel();
    if (y[0] > 1)
      break;
  }
  // CHECK: IE_HAS_COUNT({{.*}}, IE_TRIPS((0), (9)), 0);
  for (int step = 0; step < 9; ++step) {
    kernel();
    if (y[0] > 1)
      std::exit(0);
  }
  // CHECK: IE_HAS_COUNT({{.*}}, IE_TRIPS((0), (7)), 1);
  for (int step = 0; step < 7; ++step)
#pragma omp parallel for
    for (int i = 0; i < 1000; ++i)
      y[i] += x[idx[i]];
}

void uncounted(int steps, volatile int rounds) {
  for (int step = 0; step < next(); ++step)
    kernel();
  for (int step = 0; step < rounds; ++step)
    kernel();
  for (int step = 0; step < steps; ++step) {
    kernel();
    steps -= y[0] > 1;
  }
}

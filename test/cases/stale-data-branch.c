// The indices never change, but data decides which updates occur and which
// index each one uses. Replaying a recorded trace applies the old choice.
#include "case.h"

enum { N = 5000, M = 2000 };

static int left[N], right[N];
static double speed[N], flux[M];

static void upwind(double threshold) {
  // ie: scatter
#pragma omp parallel for
  for (int e = 0; e < N; ++e) {
    if (speed[e] > threshold) {
#pragma omp atomic
      flux[right[e]] += speed[e];
    } else if (speed[e] > 2) {
#pragma omp atomic
      flux[left[e]] -= speed[e];
    }
  }
}

int main(void) {
  fillIndex(left, N, M / 2, 1);
  fillIndex(right, N, M, 2);
  for (int step = 0; step < 12; ++step) {
    fillValues(speed, N, step / 4);
    upwind(8 - 3 * (step / 4));
  }
  CHECKSUM(flux, M);
  return 0;
}

// RUN: %check %s %t

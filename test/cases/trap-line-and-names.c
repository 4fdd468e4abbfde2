// __LINE__ and __func__ are used in and after the loop, and the user's names
// look generated. Every copy of the body needs its #line, and no name may be
// captured.
#include "case.h"

#define plan 3
#define tid 5

enum { N = 4000, M = 500 };

static void scatter(long *ie_target, const int *ie_index, int ie_site) {
  const int ie_plan = 2, ie_i = 7, ie_tid = 11, funcID = 13, ie_ctx = 17;
  // ie: scatter
#pragma omp parallel for
  for (int ie_0 = 0; ie_0 < N; ++ie_0) {
    const long ie_value = ie_plan * ie_0 + ie_i + ie_tid + funcID + ie_ctx;
    const long ie_addr = __LINE__ + (long)sizeof __func__;
#pragma omp atomic
    ie_target[ie_index[ie_0]] += ie_value + ie_addr + plan * tid * ie_site;
  }
  printf("%s %d\n", __func__, __LINE__);
}

int main(void) {
  static int idx[N];
  static long y[M];
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step)
    scatter(y, idx, step);
  CHECKSUM(y, M);
  printf("%d\n", __LINE__);
  return 0;
}

// RUN: %check %s %t

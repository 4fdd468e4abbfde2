// Loops that cannot gain stop calling the runtime, and compile as they did alone.
// RUN: ie-wrap gcc -O2 -fopenmp -I%build/include %s \
// RUN:   -Wl,--wrap=ie_recordAndRest -o %t
// RUN: env OMP_NUM_THREADS=1 %t
// RUN: llvm-nm %t > %t.symbols && not grep -e heavy -e inner %t.symbols

#include <ie/ie.h>

enum { N = 300, Steps = 100000 };
static int idx[N];
static double x[N], y[N];
static long calls;

ie_rest __real_ie_recordAndRest(ie_run *, const ie_site *);
ie_rest __wrap_ie_recordAndRest(ie_run *run, const ie_site *site) {
  ++calls;
  return __real_ie_recordAndRest(run, site);
}

#define TEN(code) code code code code code code code code code code
static double inner(double value) {
  if (value > 1) {
    TEN(TEN(value = value * value - 3 / value;))
  }
  return value;
}

static double heavy(double value) {
  if (value < -1) {
    TEN(TEN(value = value * value + 5 / value;))
  }
  return inner(value);
}

int main(void) {
  for (int step = 0; step < Steps; ++step) {
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      y[i] += heavy(x[idx[i]]);
#pragma omp parallel
    {
#pragma omp for nowait
      for (int i = 0; i < N; ++i)
        y[i] += x[idx[i]];
    }
  }
  return calls == 0 || calls > Steps / 10;
}

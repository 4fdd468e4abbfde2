// Each case runs three steps. Calls that may run beside other work are invalid.
// RUN: ie-wrap gcc -std=c99 %{strictly} %s -o %t
// RUN: env IE_CALL_PATH=flags %count %t %s | FileCheck %s
// RUN: ie-wrap clang -std=c99 %{strictly} %s -o %t
// RUN: env IE_CALL_PATH=flags %count %t %s | FileCheck %s
#include "kernel.h"
#include <pthread.h>

static void orphan(void) {
#pragma omp for
  for (int i = 0; i < N; ++i) {
#pragma omp atomic
    y[idx[i]] += i;
  }
}

static void innerRegion(void) {
#pragma omp parallel
  orphan();
}

static void *entry(void *unused) {
  kernel();
  return unused;
}

int main(int argc, char **argv) {
  // CHECK: loopInRegion: 3 of 3
  CASE(loopInRegion) {
#pragma omp parallel default(none)
    for (int step = 0; step < 3; ++step)
      orphan();
  }
  for (int step = 0; step < 3; ++step) {
    // CHECK: oneRegion: 3 of 3
    CASE(oneRegion) innerRegion();
    // CHECK: twoRegions: 0 of 6
    CASE(twoRegions) {
#pragma omp parallel
      innerRegion();
    }
    // CHECK: nested: 0 of 6
    CASE(nested) {
#pragma omp parallel
      kernel();
    }
    // CHECK: collapsed: 0 of 12
    CASE(collapsed) {
#pragma omp parallel for collapse(2)
      for (int i = 0; i < 2; ++i)
        for (int j = 0; j < 2; ++j)
          kernel();
    }
    // CHECK: task: 0 of 3
    CASE(task) {
#pragma omp task
      kernel();
    }
    // CHECK: taskloop: 0 of 6
    CASE(taskloop) {
#pragma omp taskloop
      for (unsigned i = 0; i < 2; ++i)
        kernel();
    }
    // CHECK: sections: 0 of 6
    CASE(sections) {
#pragma omp sections
      {
#pragma omp section
        kernel();
#pragma omp section
        kernel();
      }
    }
    // CHECK: teams: 0 of 3
    CASE(teams) {
#pragma omp teams num_teams(1)
      kernel();
    }
    // CHECK: thread: 0 of 3
    CASE(thread) {
      pthread_t thread;
      pthread_create(&thread, NULL, entry, NULL);
      pthread_join(thread, NULL);
    }
    // CHECK: afterwards: 3 of 6
    CASE(afterwards) {
#pragma omp task
      kernel();
#pragma omp taskwait
      kernel();
    }
  }
  return 0;
}

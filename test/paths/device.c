// Code that a device may run gets no guard.
// RUN: ie-rewrite %s | FileCheck %s
int idx[9];
long y[9];

static void kernel(void) {
#pragma omp parallel for
  for (int i = 0; i < 9; ++i) {
#pragma omp atomic
    y[idx[i]] += i;
  }
}
void (*hook)(void) = kernel;

// CHECK: {{^}}#pragma omp declare target
// CHECK-NOT: {{^ *}}IE_HAS_
#pragma omp declare target
void declared(void (*call)(void)) {
  for (int i = 0; i < 3; ++i)
    call();
}
#pragma omp end declare target

void implied(void (*call)(void)) {
  for (int i = 0; i < 3; ++i)
    call();
}

// CHECK: {{^}}void offload
// CHECK: {{^ *}}IE_HAS_INVALID_STRUCTURE(
// CHECK-NOT: {{^ *}}IE_HAS_
void offload(void) {
#pragma omp target
#pragma omp teams
  implied(0);
}

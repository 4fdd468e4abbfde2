// Code that a device may run gets no guard.
// RUN: rm -rf %t && ie-rewrite %s %S/Inputs/hook.c --output-dir %t
// RUN: find %t -name device.c -exec cat {} + | FileCheck %s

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

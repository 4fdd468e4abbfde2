// Only B's five calls are valid, in every mode.
// RUN: ie-wrap gcc -std=c99 %{strictly} %s -o %t
// RUN: %count %t | FileCheck %s
// RUN: env IE_CALL_PATH=flags %count %t | FileCheck %s
// CHECK: x: 5 of 7 valid

// RUN: env IE_CALL_PATH=valid %count %t | FileCheck %s --check-prefix=ALL
// RUN: env IE_CALL_PATH=invalid %count %t | FileCheck %s --check-prefix=NONE
// ALL: x: 7 of 7 valid
// NONE: x: 0 of 7 valid

// RUN: ie-rewrite --dump-call-graph %s | FileCheck %s --check-prefix=DOT
// DOT:      digraph calls {
// DOT:      [[X:n[0-9]+]] [label="x\nfuncID 0x{{[0-9a-f]+}}", style=bold];
// DOT-NEXT: [[Y:n[0-9]+]] [label="y"];
// DOT-NEXT: [[A:n[0-9]+]] [label="A"];
// DOT-NEXT: [[B:n[0-9]+]] [label="B"];
// DOT-NEXT: [label="main"];
// DOT-NEXT: [[Y]] -> [[X]];
// DOT-NEXT: [[A]] -> [[Y]];
// DOT-NEXT: [[B]] -> [[Y]] [label="for, line {{[0-9]+}}\nhasOuterLoop(x)"

int idx[100];
long sums[100];

void x(void) {
#pragma omp parallel for
  for (int i = 0; i < 100; ++i) {
#pragma omp atomic
    sums[idx[i]] += i;
  }
}
void y(void) { x(); }
void A(void) { y(); }
void B(void) {
  for (int i = 0; i < 5; ++i)
    y();
}
int main(void) {
  A();
  B();
  A();
  return sums[0] != 7 * 4950;
}

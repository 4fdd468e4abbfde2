// An assignment that only another compiler reads still counts.
// RUN: ie-probe disjoint %s | FileCheck %s
double a[9], b[9];
void update(void) {
  double *p = a;
#ifndef __clang__
  p = b;
#endif
  p[0] += b[0]; // CHECK: line [[@LINE]]: may overlap
}

// Each stage says what it made of the loops.
// DEFINE: %{dump} = ie-rewrite %s --dump
// RUN: %{dump}=frontend -- -fopenmp -fno-strict-aliasing | FileCheck %s --check-prefix=FRONTEND
// RUN: %{dump}=loops | FileCheck %s --check-prefix=LOOPS
// RUN: %{dump}=effects | FileCheck %s --check-prefix=EFFECTS
// RUN: %{dump}=body | FileCheck %s --check-prefix=BODY
// RUN: %{dump}=verdict | FileCheck %s --check-prefix=VERDICT
// RUN: %{dump}=summary | FileCheck %s --check-prefix=SUMMARY
// RUN: %{dump}=paths | FileCheck %s --check-prefix=PATHS
// RUN: %{dump}=edits | FileCheck %s --check-prefix=EDITS
// RUN: %{dump}=verify | FileCheck %s --check-prefix=VERIFY
// RUN: not %{dump}=legality 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: --dump takes frontend, loops, {{.*}}, not 'legality'

#define TWICE(v) (2 * (v))
static long calls;
static int weigh(const int *at) { return *at + int(calls); }
double lookup(int);

// FRONTEND: types separate accesses: no
// FRONTEND: y [ idx [ i ] ] += ( 2 * ( x [ idx [ i ] ] ) )
// LOOPS: line [[@LINE+25]]: combined loop
// LOOPS-NEXT: in push<double>
// LOOPS-NEXT: in push<float>
// EFFECTS: weigh
// EFFECTS-NEXT: reads calls, of class 'int64'
// EFFECTS-NEXT: reads the array of parameter 0, of class 'int32'
// BODY: in push<double>
// BODY-NEXT: has a scatter
// BODY-DAG: reads 'i' of class 'int32' at i, private
// BODY-DAG: reads 'TWICE(x[idx[i]])' of class 'real64' at the array of x
// VERDICT: the team meets
// VERDICT: index array: idx
// VERDICT-NEXT: scatter
// VERDICT-NEXT: ADD to target 0: y[idx[i]]
// VERDICT-NEXT: watch for target 0: x [ idx [ i ] ]
// VERDICT-NEXT: gather
// VERDICT-NEXT: source 0: x [ idx [ i ] ], prefetched only
// SUMMARY: "push"
// PATHS: digraph
// EDITS: before line [[@LINE+6]]:
// EDITS: IE_UPDATE(ie_target0_
// EDITS: after it:
// VERIFY: 1 edited files pass
// VERIFY-NEXT: taken back: nothing
template <class T> void push(T *y, const T *x, const int *idx, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    const int weight = weigh(idx + i);
#pragma omp atomic
    y[idx[i]] += TWICE(x[idx[i]]) * weight;
  }
}
template void push(double *, const double *, const int *, int);
template void push(float *, const float *, const int *, int);

// LOOPS: line [[@LINE+5]]: worksharing loop
// EFFECTS: lookup is unknown for lookup
// BODY: calls the unknown: 'lookup(i)'
// VERDICT: refused as unknown-call, at line [[@LINE+5]]: 'lookup(i)'
void orphaned(double *y, const int *idx, int n) {
#pragma omp for
  for (int i = 0; i < n; ++i) {
#pragma omp atomic
    y[idx[i]] += lookup(i);
  }
}

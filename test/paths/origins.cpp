// The tracer proves two lvalues disjoint only if they are for every caller.
// RUN: ie-probe disjoint %s | FileCheck %s
#include <array>
#include <cstdlib>
#include <vector>

double a[9], b[9];
double *shared = a;
static double *hidden = a;
void opaque(double **);

static void distinct(double *y, double *x) {
  y[0] += x[0]; // CHECK-DAG: line [[@LINE]]: disjoint
}
static void onceTheSame(double *y, double *x) {
  y[0] += x[0]; // CHECK-DAG: line [[@LINE]]: may overlap
}
void visible(double *y, double *x) {
  y[0] += x[0]; // CHECK-DAG: line [[@LINE]]: may overlap
}
static void addressTaken(double *y, double *x) {
  y[0] += x[0]; // CHECK-DAG: line [[@LINE]]: may overlap
}
auto *hook = addressTaken;
static int inClause(double *y, double *x) {
  y[0] += x[0]; // CHECK-DAG: line [[@LINE]]: may overlap
  return 1;
}

// Each is asked about after the other's answer is kept.
static void swapsBack(double *p, double *q, int depth);
static void swaps(double *p, double *q, int depth) {
  p[0] += b[0]; // CHECK-DAG: line [[@LINE]]: may overlap
  if (depth > 0)
    swapsBack(q, p, depth - 1);
}
static void swapsBack(double *p, double *q, int depth) {
  q[0] += b[0]; // CHECK-DAG: line [[@LINE]]: may overlap
  p[0] += a[0]; // CHECK-DAG: line [[@LINE]]: may overlap
  double local[1] = {};
  p[0] += local[0]; // CHECK-DAG: line [[@LINE]]: disjoint
  swaps(p, q, depth);
}

static double *slice(int at) { return &a[at] + 1; }
static double *allocate() { return static_cast<double *>(std::malloc(80)); }

void callers() {
  distinct(a, b + 1);
  distinct(slice(1), allocate());
  onceTheSame(a, b);
  onceTheSame(b, &b[3]);
  visible(a, b);
  addressTaken(a, b);
  inClause(a, b);
#pragma omp parallel num_threads(inClause(a, a))
  swaps(a, b, 3);
}

void locals(bool flag) {
  double *fresh = new double[9], *other = allocate(), *again = allocate();
  fresh[0] += other[0]; // CHECK-DAG: line [[@LINE]]: disjoint
  again[0] += other[0]; // CHECK-DAG: line [[@LINE]]: may overlap
  slice(2)[0] += b[0];  // CHECK-DAG: line [[@LINE]]: disjoint
  slice(2)[0] += a[0];  // CHECK-DAG: line [[@LINE]]: may overlap
  shared[0] += b[0];    // CHECK-DAG: line [[@LINE]]: may overlap
  hidden[0] += b[0];    // CHECK-DAG: line [[@LINE]]: disjoint

  double &element = a[1];
  element += b[0]; // CHECK-DAG: line [[@LINE]]: disjoint
  element += a[0]; // CHECK-DAG: line [[@LINE]]: may overlap

  double *either = flag ? a : fresh;
#pragma omp parallel firstprivate(either)
  either[0] += b[0];     // CHECK-DAG: line [[@LINE]]: disjoint
  either[0] += fresh[0]; // CHECK-DAG: line [[@LINE]]: may overlap

  double *carried = a, *next = a;
  for (int i = 0; i < 3; ++i) {
    carried[0] += b[0]; // CHECK-DAG: line [[@LINE]]: may overlap
    carried = next;
    next = b;
  }

  double *passed = a, *bound = a, *captured = a, *chosen = a, *spare = a;
  opaque(&passed);
  double *&alias = bound;
  alias = b;
  [&] { captured = b; }();
  (flag ? chosen : spare) = b;
  passed[0] += b[0];   // CHECK-DAG: line [[@LINE]]: may overlap
  bound[0] += b[0];    // CHECK-DAG: line [[@LINE]]: may overlap
  captured[0] += b[0]; // CHECK-DAG: line [[@LINE]]: may overlap
  chosen[0] += b[0];   // CHECK-DAG: line [[@LINE]]: may overlap

  [kept = &b[0], flag]() mutable {
    if (flag)
      kept = a;
    kept[0] += b[0]; // CHECK-DAG: line [[@LINE]]: may overlap
  }();

  double *placed = new (b) double[2];
  auto *laundered = reinterpret_cast<double *>(reinterpret_cast<long>(a) + 72);
  placed[0] += b[0];    // CHECK-DAG: line [[@LINE]]: may overlap
  laundered[0] += b[0]; // CHECK-DAG: line [[@LINE]]: may overlap
}

struct Mesh {
  double inside[4];
  double *outside;
  virtual double *values() { return a; }
};

void members(Mesh &unknown) {
  Mesh mesh;
  mesh.outside = a;
  mesh.inside[0] += b[0];      // CHECK-DAG: line [[@LINE]]: disjoint
  mesh.outside[0] += b[0];     // CHECK-DAG: line [[@LINE]]: may overlap
  unknown.values()[0] += b[0]; // CHECK-DAG: line [[@LINE]]: may overlap

  std::array<double, 4> fixed = {};
  std::vector<double> first(4), second(4);
  double *before = first.data();
  first.swap(second);
  fixed[0] += first[0];   // CHECK-DAG: line [[@LINE]]: disjoint
  before[0] += second[0]; // CHECK-DAG: line [[@LINE]]: may overlap
}

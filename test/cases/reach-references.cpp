// Indices and elements that pass through references, bindings and accessors.
#include "case.h"
#include <array>
#include <mutex>
#include <omp.h>
#include <optional>
#include <utility>

enum { N = 4000 };
static int idx[N];
static long x[N], y[N], out[N];
static std::pair<int, int> edges[N];
static std::array<int, 2> elements[N];
static std::mutex mutex;

struct Point {
  long a, b;
  long norm() const { return a * a + b * b; }
  Point operator-(const Point &other) const {
    return {a - other.a, b - other.b};
  }
};
static Point points[N];
static const Point *chosen[N];

struct Indirect {
  long *values;
  long &operator[](int i) const { return values[idx[i]]; }
};

struct Scale {
  virtual ~Scale() = default;
  virtual long of(int i) const { return i % 3; }
};
extern const Scale *scale;
const Scale *scale;

static void add(long &to, long value) {
#pragma omp atomic
  to += value;
}

static std::optional<int> neighbour(int i) {
  return idx[i] % 5 ? std::optional(idx[i]) : std::nullopt;
}

template <class F> void forAll(int n, F f) {
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    f(i);
}

struct Early {
  // ie: closed-callee
  int done = (forAll(N, [](int i) { add(y[idx[i]], 1); }), 1);
};

static void scatters() {
  // ie: scatter
  forAll(N, [](const int &i) { add(y[idx[i]], i); });
  // ie: scatter
  forAll(N, [](int i) { add(y[idx[i]], scale->of(i)); });
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    const auto [from, to] = edges[i];
    add(y[from], to);
  }
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    const auto nodes = elements[i];
    add(y[nodes[0]], 1);
    add(y[nodes[1]], 2);
  }
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    if (const auto other = neighbour(i))
      add(y[*other], 1);
  const Indirect through = {y};
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    add(through[i], 3);
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    const std::lock_guard<std::mutex> guard(mutex);
    y[idx[i]] += 1;
  }
  const auto part = [](int first, int end) {
    for (int i = first; i < end; ++i)
      add(y[idx[i]], 1);
  };
  // ie: no-shared-loop
#pragma omp parallel
  part(N * omp_get_thread_num() / omp_get_num_threads(),
       N * (omp_get_thread_num() + 1) / omp_get_num_threads());
}

static void gathers() {
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    out[i] += points[idx[i]].norm() + (points[i] - points[idx[i]]).a;
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    const auto &[from, to] = edges[i];
    out[i] += x[from] * to;
  }
  const Indirect through = {x};
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    out[i] += through[i];
  // ie: closed-callee
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    out[i] += chosen[i]->norm();
}

int main() {
  struct Stranger : Scale {
    long of(int i) const override { return -i; }
  };
  const Scale known;
  const Stranger stranger;
  fillIndex(idx, N, N, 1);
  for (int i = 0; i < N; ++i) {
    edges[i] = {idx[i], i % 7};
    elements[i] = {idx[i], idx[N - 1 - i]};
    points[i] = {i, -i};
    chosen[i] = &points[idx[i]];
  }
  for (int round = 0; round < 6; ++round) {
    scale = round == 4 ? &stranger : &known;
    for (int i = 0; i < N; ++i)
      x[i] = i + round;
    scatters();
    gathers();
  }
  out[0] += Early().done;
  CHECKSUM(out, N);
  CHECKSUM(y, N);
}

// RUN: %check %s %t

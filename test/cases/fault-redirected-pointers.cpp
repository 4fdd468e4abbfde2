// Loads and updates whose pointer is led to the iteration's own memory where no
// assignment to it shows, and loads of a packed record's bound members.
#include "case.h"
#include <vector>

enum { N = 20000 };
static int idx[N];
static long x[N], y[N], out[N];
static std::vector<long> shared(4, 7);

struct __attribute__((packed)) Packed {
  char tag;
  int index;
};
static Packed packed[N];

struct Point {
  long a, b;
};
static Point points[N];

struct Handle {
  const long *values;
  const long &operator[](int i) const { return values[idx[i] & 3]; }
};

template <class T> static void redirect(T &pointer, T to) { pointer = to; }

static void loads() {
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    const long own[4] = {i, 2 * i, 3 * i, 4 * i}, *p = x;
    redirect(p, +own);
    out[i] += p[idx[i] & 3] + x[idx[i]];
  }
  const long *outer = x;
  // ie: gather
#pragma omp parallel for firstprivate(outer)
  for (int i = 0; i < N; ++i) {
    const long own[4] = {i, 2 * i, 3 * i, 4 * i};
    redirect(outer, +own);
    out[i] += outer[idx[i] & 3];
  }
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    const long own[4] = {i, 2 * i, 3 * i, 4 * i};
    Handle handle = {x};
    auto &[values] = handle;
    values = own;
    out[i] += handle[i];
  }
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    std::vector<long> own(4, i);
    auto at = shared.begin();
    redirect(at, own.begin());
    out[i] += at[idx[i] & 3];
  }
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    try {
      if (i % 90 == 0)
        throw points[idx[i]];
    } catch (const Point &caught) {
      out[i] += caught.a;
    }
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    auto &[tag, index] = packed[idx[i]];
    out[i] += x[index] + tag;
  }
}

static void updates() {
  long *outer = y;
  // ie: short-lived-target
#pragma omp parallel for firstprivate(outer)
  for (int i = 0; i < N; ++i) {
    long own[4] = {};
    redirect(outer, +own);
#pragma omp atomic
    outer[idx[i] & 3] += i;
    out[i] += own[1];
  }
  // ie: private-target
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    std::vector<long> own(4);
    auto at = shared.begin();
    redirect(at, own.begin());
#pragma omp atomic
    at[idx[i] & 3] += i;
    out[i] += own[1];
  }
  // ie: scatter
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    Point copy = points[i];
    auto &[a, b] = copy;
#pragma omp atomic
    y[a] += b;
  }
}

int main() {
  fillIndex(idx, N, N, 1);
  for (int i = 0; i < N; ++i) {
    x[i] = i;
    packed[i] = {char(i % 5), N - 1 - i};
    points[i] = {idx[i], -i};
  }
  for (int round = 0; round < 5; ++round) {
    loads();
    updates();
  }
  CHECKSUM(out, N);
  CHECKSUM(y, N);
}

// RUN: %check %s %t

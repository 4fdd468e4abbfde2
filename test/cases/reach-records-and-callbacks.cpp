// Loads of records that the library reads, and accesses that no executor can
// reach, of which the report must not say that there are none.
#include "case.h"
#include <algorithm>
#include <complex>
#include <cstring>
#include <utility>

enum { N = 4000 };
static int idx[N];
static long x[N], y[N], out[N];
static std::pair<long, long> pairs[N];
static std::complex<double> waves[N];

struct Point {
  long a, b;
};
static Point points[N], copies[N];

struct Loaded {
  long value;
  explicit Loaded(int i) : value(x[idx[i]]) {}
};

template <int Scale> struct Table {
  static long at(int i) { return Scale * x[idx[i]]; }
};

static void step() {
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    const auto &[first, second] = pairs[idx[i]];
    out[i] += first + second;
  }
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    out[i] += long((waves[idx[i]] * 2.0).real());
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    copies[i] = std::move(points[idx[i]]);
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    out[i] += Table<3>::at(i);
  // ie: gather
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
    const long &loaded = x[idx[i]];
    copies[i] = {points[idx[i]]};
    out[i] += [=] { return loaded; }() + x[idx[N - 1 - i]];
  }
  // ie: closed-callee
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    out[i] += Loaded(i).value;
  // ie: closed-callee
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    std::memcpy(&copies[i], &points[idx[i]], sizeof(Point));
  // ie: closed-callee
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    std::for_each(idx + i, idx + i + 1, [](int k) {
#pragma omp atomic
      y[k] += 1;
    });
}

int main() {
  fillIndex(idx, N, N, 1);
  for (int i = 0; i < N; ++i) {
    x[i] = i;
    pairs[i] = {i, 1};
    waves[i] = {double(i), 1};
    points[i] = {i, -i};
  }
  for (int round = 0; round < 6; ++round)
    step();
  CHECKSUM(out, N);
  CHECKSUM(y, N);
  CHECKSUM(copies, N);
}

// RUN: %check %s %t

// Spans, iterators, atomic_ref, heap objects and library calls in the body.
#include "case.h"
#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

struct Body {
  double mass = 2, force = 0;
};

static void viaSpans(std::span<double> y, std::span<const int> idx,
                     std::span<const double> x) {
  // ie: scatter
#pragma omp parallel for
  for (std::size_t i = 0; i < idx.size(); ++i)
    std::atomic_ref<double>(y[idx[i]]) +=
        std::max(x[i], 2.0) + std::floor(std::sqrt(x[i]));
  // ie: scatter
#pragma omp parallel for
  for (std::size_t i = 0; i < idx.size(); ++i) {
    std::atomic_ref<double> element(y[idx[i]]);
    element.fetch_sub(1, std::memory_order_relaxed);
  }
}

static void degrees(std::vector<int> &degree,
                    const std::vector<std::vector<int>> &graph) {
  // ie: scatter
#pragma omp parallel for
  for (std::size_t u = 0; u < graph.size(); ++u)
    for (const int v : graph[u]) {
#pragma omp atomic
      ++*(degree.begin() + v);
    }
}

int main() {
  const int n = 3000, m = 500;
  std::vector<int> idx(n), degree(m);
  std::vector<double> x(n), y(m);
  fillIndex(idx.data(), n, m, 1);
  fillValues(x.data(), n, 2);
  std::vector<std::vector<int>> graph(n);
  for (int u = 0; u < n; ++u)
    graph[u].assign(idx.begin(), idx.begin() + u % 9);
  std::vector<std::unique_ptr<Body>> bodies(m);
  for (auto &body : bodies)
    body = std::make_unique<Body>();

  for (int step = 0; step < 6; ++step) {
    viaSpans(y, idx, x);
    degrees(degree, graph);
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
      std::vector<double> scratch = {x[i], 3, 1};
      std::sort(scratch.begin(), scratch.end());
      const std::array<double, 2> pair = {scratch[1], bodies[idx[i]]->mass};
#pragma omp atomic
      bodies[idx[i]]->force += std::accumulate(pair.begin(), pair.end(), 0.0);
    }
  }
  CHECKSUM(y.data(), m);
  CHECKSUM(degree.data(), m);
  for (int j = 0; j < m; ++j)
    y[j] = bodies[j]->force;
  CHECKSUM(y.data(), m);
}

// RUN: %check %s %t -std=c++20

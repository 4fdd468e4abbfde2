// A lock also guards what a callback writes through a constant reference.
#include "case.h"
#include <algorithm>

enum { N = 20000, M = 1024 };
struct Rule {
  int limit;
  mutable long tried;
};
static int idx[N];
static long y[M];

static void tally(const Rule *rules) {
// ie: lock-guards-more
#pragma omp parallel for
  for (int i = 0; i < N; ++i) {
#pragma omp critical
    y[idx[i]] += std::count_if(rules, rules + 2, [i](const Rule &rule) {
      return ++rule.tried && i < rule.limit;
    });
  }
}

int main() {
  const Rule rules[] = {{100, 0}, {4000, 0}};
  fillIndex(idx, N, M, 1);
  for (int step = 0; step < 8; ++step)
    tally(rules);
  y[0] += rules[0].tried + rules[1].tried;
  CHECKSUM(y, M);
}

// RUN: %check %s %t

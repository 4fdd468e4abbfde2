// Each planner's thresholds, from both sides.
// RUN: clang++-19 -std=c++17 -I%root/runtime -I%root/runtime/include %s \
// RUN:   %build/lib/libie.a -o strategies
// RUN: ./strategies
#include "gather/Source.h"
#include "order/Survey.h"
#include "scatter/Scatterer.h"
#include <cstdio>
#include <string>

using namespace ie;

namespace {

int failures = 0;

void expect(int line, const Shortlist &list, const std::string &wanted) {
  std::string names;
  for (const Strategy strategy : list)
    names += (names.empty() ? "" : " ") + std::string(rowOf(strategy).name);
  if (names != wanted && ++failures)
    std::printf("line %d: '%s', not '%s'\n", line, names.c_str(),
                wanted.c_str());
}
#define EXPECT(list, names) expect(__LINE__, list, names)

constexpr size_t cache = 1 << 20;
constexpr double dense = 1, sparse = 0.01;

/// Two threads, each over `caches` times its cache.
Shortlist scatter(double owned, double caches, double updatesPerLine,
                  bool isTeam = true, bool wantsAny = false,
                  bool hasRoute = false) {
  const auto bytes = size_t(2 * caches * cache);
  const auto updates = uint64_t(updatesPerLine * double(bytes) / cacheLine);
  return shortlistFor<ScatterRow>(
      Family::Scatter,
      ScatterSurvey{isTeam, hasRoute, 2, updates, owned, bytes, cache},
      wantsAny);
}

/// A probe of loads over `caches` times the cache. One in `perJump` leaves its line.
Shortlist gather(double caches, unsigned perJump, bool mayCopy,
                 bool isCyclic = false, bool *isLongShot = nullptr) {
  Sample sample;
  const auto bytes = uint64_t(caches * double(coreCacheBytes()));
  uint64_t at = 0;
  for (unsigned i = 0; i < Sample::length; ++i) {
    at = (i % perJump ? at + cacheLine : i * 0x9e3779b97f4a7c15U >> 8) % bytes;
    sample.add(at);
  }
  Array<SourcePlan> plans;
  failures += !plans.create(1);
  plans[0].isScattered = sample.isScattered();
  plans[0].isVast = sample.isVast();
  plans[0].mayCopy = mayCopy;
  Outcome outcome;
  planGathers(plans, 1, isCyclic, outcome);
  if (isLongShot)
    *isLongShot = outcome.isLongShot;
  return outcome.shortlist;
}

/// Iterations with `width` rows of 64 bytes each, in `caches` times the cache.
/// They lie anywhere, or side by side. Every `run` iterations have the same.
Method order(double caches, unsigned width, bool isCompact, unsigned run = 1,
             bool mayPermute = true, size_t ownArrays = 1) {
  const auto rows = uint64_t(caches * double(coreCacheBytes()) / cacheLine);
  const auto rowAt = [&](uint64_t draw) {
    return ((draw * draw + 1) * 0x9e3779b97f4a7c15U >> 20) % rows;
  };
  OrderSurvey survey;
  Trace trace;
  trace.start(0, cacheLine);
  for (uint64_t i = 0; i == 0 || survey.add(trace); ++i) {
    trace.clear();
    for (uint64_t k = 0; k < width; ++k)
      trace.note(cacheLine * (isCompact ? rowAt(i / run) + 4 * k
                                        : rowAt(i / run * width + k)));
  }
  return survey.judge({1, cacheLine, ownArrays}, mayPermute, false).method;
}
#define EXPECT_ORDER(found, wanted)                                            \
  failures += (found) != Method::wanted && std::printf("line %d\n", __LINE__)

} // namespace

int main() {
  EXPECT(scatter(0.99, 1, dense), "owner");
  EXPECT(scatter(0.99, 0.4, dense), "owner private");
  EXPECT(scatter(0.97, 1, dense), "owner private");
  EXPECT(scatter(0.89, 1, dense), "private owner");
  EXPECT(scatter(0.71, 1, dense), "private owner");
  EXPECT(scatter(0.69, 1, dense), "private");
  EXPECT(scatter(0, 1, 0.51), "private");
  EXPECT(scatter(0, 1, 0.49), "");
  EXPECT(scatter(0, 1, sparse, true, true), "owner");
  EXPECT(scatter(0, 7, sparse), "");
  EXPECT(scatter(0, 8, sparse), "binning");
  EXPECT(scatter(0, 15, dense), "private");
  EXPECT(scatter(0, 16, dense), "private binning");
  EXPECT(scatter(0, 23, dense), "private binning");
  EXPECT(scatter(0, 24, dense), "binning private");
  EXPECT(scatter(0, 24, dense, true, false, true), "private");
  EXPECT(scatter(1, 24, dense, false), "buffer");
  EXPECT(scatter(1, 24, sparse, false), "");
  EXPECT(scatter(1, 24, sparse, false, true), "buffer");

  EXPECT(gather(1.9, 1, false), "");
  EXPECT(gather(1.9, 1, false, true), "balance");
  EXPECT(gather(2.1, 1, false, true), "prefetch");
  EXPECT(gather(64, 3, false), "prefetch");
  EXPECT(gather(64, 5, false), "");
  EXPECT(gather(64, 1, true), "stream prefetch");
  bool isLongShot = false;
  gather(7.5, 1, true, false, &isLongShot);
  failures += !isLongShot;
  gather(8.5, 1, true, false, &isLongShot);
  failures += isLongShot;

  EXPECT_ORDER(order(5.5, 4, true), None);
  EXPECT_ORDER(order(6.5, 4, true), Sort);
  EXPECT_ORDER(order(64, 4, false), Cluster);
  EXPECT_ORDER(order(64, 4, false, 1, true, 8), None);
  EXPECT_ORDER(order(64, 4, false, 2), Fetch);
  EXPECT_ORDER(order(64, 4, false, 16), None);
  EXPECT_ORDER(order(64, 2, false, 1, false), Fetch);
  EXPECT_ORDER(order(64, 1, true, 1, true, 2), Fetch);
  return failures;
}

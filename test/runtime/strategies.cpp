// Each planner's thresholds, from both sides.
// RUN: clang++-19 -std=c++17 -I%root/runtime -I%root/runtime/include %s \
// RUN:   %build/lib/libie.a -o strategies
// RUN: ./strategies
#include "gather/Source.h"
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
                  bool isTeam = true, bool wantsAny = false) {
  const auto bytes = size_t(2 * caches * cache);
  const auto updates = uint64_t(updatesPerLine * double(bytes) / cacheLine);
  return shortlistFor<ScatterRow>(
      Family::Scatter, ScatterSurvey{isTeam, 2, updates, owned, bytes, cache},
      wantsAny);
}

/// A probe of loads over `caches` times the cache. One in `perJump` leaves its
/// line, and one in `perHot` goes to the same popular element.
Shortlist gather(double caches, unsigned perJump, unsigned perHot, bool mayCopy,
                 bool isCyclic = false, bool *isLongShot = nullptr) {
  Sample sample;
  const auto bytes = uint64_t(caches * double(coreCacheBytes()));
  uint64_t at = 0;
  for (unsigned i = 0; i < Sample::length; ++i) {
    at = (i % perJump ? at + cacheLine : i * 0x9e3779b97f4a7c15U >> 8) % bytes;
    sample.add(i % perHot ? at : 0);
  }
  Array<SourcePlan> plans;
  failures += !plans.create(1);
  plans[0].isScattered = sample.isScattered();
  plans[0].isSkewed = sample.isSkewed();
  plans[0].isVast = sample.isVast();
  plans[0].mayCopy = mayCopy;
  Outcome outcome;
  planGathers(plans, 1, isCyclic, outcome);
  if (isLongShot)
    *isLongShot = outcome.isLongShot;
  return outcome.shortlist;
}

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
  EXPECT(scatter(1, 24, dense, false), "buffer");
  EXPECT(scatter(1, 24, sparse, false), "");
  EXPECT(scatter(1, 24, sparse, false, true), "buffer");

  constexpr unsigned never = 1 << 30;
  EXPECT(gather(1.9, 1, never, false), "");
  EXPECT(gather(1.9, 1, never, false, true), "balance");
  EXPECT(gather(2.1, 1, never, false, true), "prefetch");
  EXPECT(gather(64, 3, never, false), "prefetch");
  EXPECT(gather(64, 5, never, false), "");
  EXPECT(gather(64, 1, 256, true), "stream prefetch");
  EXPECT(gather(64, 1, 64, true), "stream replica prefetch");
  bool isLongShot = false;
  gather(7.5, 1, never, true, false, &isLongShot);
  failures += !isLongShot;
  gather(8.5, 1, never, true, false, &isLongShot);
  failures += isLongShot;
  return failures;
}

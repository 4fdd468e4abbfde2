#include "order/Survey.h"
#include <numeric>

namespace ie {
namespace {

/// In a core's caches: from where the rows miss more than a new order costs.
constexpr size_t cachesToMiss = 6;
/// A new order turns each of an iteration's own elements into a miss, but one
/// that is fetched ahead. It must save more than this many for each.
constexpr double missesSavedPerOwn = 0.5, missesSurelySavedPerOwn = 1.5;
/// Rows lie close together if they span at most 1 / 2^n of the array.
constexpr unsigned compactBits = 3;

unsigned bitsIn(uintptr_t value) {
  return value ? 64 - unsigned(__builtin_clzl(value)) : 0;
}

} // namespace

bool OrderSurvey::add(const Trace &trace) {
  const RowList iteration = trace.rowsIn({0, trace.size()}, RowList::capacity);
  accesses = accesses.joined({trace.size(), trace.size() + 1});
  Range own;
  bool hasRoom = true;
  for (const uintptr_t row : iteration) {
    own = own.joined({row, row + 1});
    hasRoom &= lines.add(trace.addressOf(row));
    newRows += recent.isNew(uint32_t(row));
  }
  if (iteration.count) {
    ++busyIterations;
    ++withSpread[bitsIn(own.size() - 1)];
  }
  hull = hull.joined(own);
  rows += iteration.count;
  widest = std::max(widest, iteration.count);
  return ++iterations < mostIterations && hasRoom;
}

Prospect OrderSurvey::judge(const Footprint &footprint, bool mayPermute,
                            bool wantsAny) const {
  const unsigned hullBits = bitsIn(hull.size());
  const unsigned compact = std::accumulate(
      withSpread,
      withSpread + std::max(hullBits, compactBits + 1) - compactBits, 0U);
  const bool isCompact = 10 * compact >= 9 * busyIterations;
  // A mesh's elements have about as many nodes each, unlike a graph's vertices.
  const bool isMesh = 3 * rows >= 2 * widest * busyIterations;
  const bool misses =
      hull.size() * footprint.bytesPerRow > cachesToMiss * coreCacheBytes() &&
      2 * lines.jumpCount() > iterations;
  const auto saves = [&](double perOwn) {
    return misses && 4 * newRows > 3 * rows &&
           double(lines.jumpCount() * footprint.rowArrays) >
               perOwn * double(iterations *
                               std::max<size_t>(footprint.ownArrays, 1));
  };

  Prospect prospect;
  constexpr uintptr_t roomBelow = 1U << 30;
  prospect.rowBias = hull.begin - roomBelow;
  prospect.rowsPerIteration = std::clamp(widest, 1U, mostRowsTraced);
  if (accesses.size() == 1 && accesses.begin > 0)
    prospect.iterationsInTrace = unsigned(Trace::capacity / accesses.begin);
  prospect.mayFetch = misses && isMesh &&
                      newRows * batchSize <= iterations * Route::rowsPerBatch;
  if (mayPermute &&
      (wantsAny || (saves(missesSavedPerOwn) && (isCompact || isMesh))))
    prospect.method = isCompact ? Method::Sort : Method::Cluster;
  else if (prospect.mayFetch)
    prospect.method = Method::Fetch;
  prospect.isLongShot = !wantsAny && !saves(missesSurelySavedPerOwn);
  return prospect;
}

} // namespace ie

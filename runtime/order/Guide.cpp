// Guide: running along a route, within the stake.

#include "Crew.h"

namespace ie {

void Guide::open(const Execution &newExecution, Order &newOrder,
                 ie_lane &newLane, unsigned newTraced) {
  execution = &newExecution;
  order = &newOrder;
  lane = &newLane;
  traced = newTraced;
  // The team may be smaller than the one that was asked for.
  isPermuted = execution->isPermuted &&
               (lane->threads > 1 || !(execution->traits & IE_NEEDS_TEAM));
  footprint = {};
  kept = {};
  tracedBatch = {};
  done = restoredUntil = 0;
  surveySeconds = neededStake = 0;
  warm = {};
  hasGivenUp = hasSurveyed = executes = listens = isEnrolled = false;
  // The first iterations are often special, so the last thread surveys, unless
  // it may get none.
  maySurvey = execution->course.surveys && (lane->thread == lane->threads - 1 ||
                                            execution->traits & IE_DYNAMIC);
  traces = execution->course.traces || maySurvey;
  if (lane->scatterer && execution->course.traces)
    for (size_t index = 0; index < lane->scatterer->targets.size(); ++index)
      lane->scatterer->targets[index].hidesWindow =
          index < 32 && traced >> index & 1;
  began = now();
  // An inspector that is surveyed keeps its own pace.
  nextLook = execution->isPaced && (!execution->course.surveys ||
                                    (maySurvey && !lane->scatterer))
                 ? stride.start(began, execution->stake,
                                execution->originalSeconds * lane->threads /
                                    double(execution->trips))
                 : LONG_MAX;
}

void Guide::showRows(uintptr_t array, size_t rowBytes) {
  const Target *holder = nullptr;
  if (lane->scatterer)
    for (const Target &target : lane->scatterer->targets)
      holder = target.base == array ? &target : holder;
  if (footprint.rowArrays < IE_MOST_SHOWN && rowBytes) {
    rows[footprint.rowArrays++] = {array, rowBytes, holder};
    footprint.bytesPerRow += rowBytes;
  }
}

void Guide::showOwn(ie_span first, size_t strideBytes) {
  constexpr size_t mostBytes = 4 * cacheLine;
  if (footprint.ownArrays < IE_MOST_SHOWN)
    own[footprint.ownArrays++] = {
        first.ie_begin, std::clamp<size_t>(first.ie_bytes, 1, mostBytes),
        strideBytes};
}

/// Contiguous parts of a new order keep the threads' rows apart.
long Guide::chunk(long written) const {
  constexpr long stripsPerThread = 8;
  if (!isPermuted)
    return written;
  return execution->traits & IE_DYNAMIC && lane->scatterer
             ? execution->trips / (stripsPerThread * lane->threads) + 1
             : 0;
}

long Guide::nextSlice() {
  constexpr long tracedSlice = 256;
  return traces ? std::clamp(nextLook - done, 1L, tracedSlice) : restAsWritten;
}

ie_batch Guide::nextBatch(long position, long sliceEnd, long stripEnd) {
  if (tracedBatch.ie_count)
    endTrace();
  if (executes && std::exchange(maySurvey, false))
    traces = !order->hasSurveyor.exchange(true) && survey.create(1);
  if (done >= nextLook)
    keepPace();
  // The body as written shows no addresses.
  if (traces && !executes && execution->course.traces)
    giveUp();

  const uint32_t *const iterations =
      isPermuted ? order->route.iterations.data<uint32_t>() + position
                 : nullptr;
  long count = sliceEnd - position;
  if (hasGivenUp && iterations && position >= restoredUntil)
    restoreOrder(position, stripEnd);
  if (execution->course.follows && !hasGivenUp) {
    count = std::min(count, batchSize - position % batchSize);
    if (position % batchSize == 0)
      fetch(size_t(position + batchesAhead * batchSize), size_t(stripEnd));
  }
  if (traces && executes) {
    count = std::min<long>(
        count, survey.size() ? 1 : order->prospect.iterationsInTrace);
    beginTrace({iterations, count}, position);
  }
  done += count;
  return {iterations, count};
}

void Guide::fetch(size_t position, size_t stripEnd) const {
  if (position + batchSize > stripEnd)
    return;
  const Route &route = order->route;
  if (const uint32_t *const iterations = route.iterations.data<uint32_t>())
    for (const Own *array = own; array != own + footprint.ownArrays; ++array)
      for (size_t i = position; i < position + batchSize; ++i) {
        const uintptr_t first =
            array->first + iterations[i] * array->strideBytes;
        for (size_t at = 0; at < array->bytes; at += cacheLine)
          prefetch(first + at);
        prefetch(first + array->bytes - 1);
      }
  if (!route.marks.size())
    return;
  const uint32_t *const mark =
                            route.marks.data<uint32_t>() + position / batchSize,
                        *const first = route.rows.data<uint32_t>() + mark[0],
                        *const last =
                            first + std::min<size_t>(mark[1] - mark[0],
                                                     Route::mostRowsInBatch);
  for (const Rows *array = rows; array != rows + footprint.rowArrays; ++array) {
    uintptr_t origin = array->base + order->prospect.rowBias * array->bytes;
    if (const Target *target = array->target) {
      if (target->ie_binsBytes)
        continue;
      origin += target->ie_head.ie_image - target->ie_head.ie_begin;
    }
    const size_t bytes = array->bytes, reach = std::min(bytes, cacheLine) - 1;
    for (const uint32_t *row = first; row != last; ++row) {
      prefetch(origin + *row * bytes);
      if (bytes > sizeof(double))
        prefetch(origin + *row * bytes + reach);
    }
  }
}

double Guide::expectedSeconds() const {
  return execution->originalSeconds * lane->threads * double(done) /
         double(execution->trips);
}

void Guide::keepPace() {
  // Iterations differ, and a winner runs with no stake.
  constexpr double noise = 0.05, leastShare = 0.01;
  const double time = now(), original = execution->originalSeconds;
  const double expected = expectedSeconds();
  const double room = std::max(execution->stake, leastShare * original) +
                      (1 + noise) * expected - (time - began);
  if (execution->course.surveys) {
    if (room < 0 && survey.size())
      endSurvey();
    nextLook = traces ? done + stride.next(time, room) : LONG_MAX;
    return;
  }
  if (traces)
    foresee(time, room);
  if (room < 0 || neededStake > 0 || (traces && order->isTraceVoid))
    giveUp();
  else
    nextLook = done + stride.next(time, room);
}

/// For the rest of the execution, even if the stake comes back.
void Guide::giveUp() {
  hasGivenUp = order->isTraceVoid = true;
  nextLook = LONG_MAX;
  stopListening();
}

/// Sorts what is left of a strip, which then streams through its own arrays.
/// The route stays a permutation, and no other thread reads this part of it.
void Guide::restoreOrder(long position, long stripEnd) {
  restoredUntil = stripEnd;
  constexpr size_t bits = 64;
  const size_t words = size_t(execution->trips) / bits + 1;
  Buffer buffer;
  if (!buffer.reserveZeros(words * sizeof(uint64_t)))
    return;
  auto *const isLeft = buffer.data<uint64_t>();
  uint32_t *next = order->route.iterations.data<uint32_t>() + position;
  std::for_each(next, next + (stripEnd - position), [&](uint32_t number) {
    isLeft[number / bits] |= uint64_t(1) << number % bits;
  });
  for (size_t word = 0; word < words; ++word)
    for (uint64_t left = isLeft[word]; left; left &= left - 1)
      *next++ = uint32_t(word * bits) + uint32_t(__builtin_ctzl(left));
}

} // namespace ie

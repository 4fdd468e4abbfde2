#include "order/Router.h"
#include <iterator>
#include <numeric>

namespace ie {
namespace {

/// Each is a stream of writes, and all of those should stay in a core's cache.
constexpr size_t mostBuckets = 1 << 14, iterationsPerBucket = 16;
constexpr unsigned mostSteps = 32;
/// How many iterations ahead a pass fetches what it will look up.
constexpr size_t lookahead = 16;
constexpr auto relaxed = std::memory_order_relaxed;

unsigned widthFor(const Prospect &prospect) {
  return prospect.method == Method::Sort ? 1 : prospect.rowsPerIteration;
}

size_t batchesIn(size_t trips) { return (trips + batchSize - 1) / batchSize; }

} // namespace

bool Router::prepare(const Prospect &prospect, long newTrips,
                     unsigned threads) {
  method = prospect.method;
  trips = size_t(newTrips);
  width = widthFor(prospect);
  buckets = std::clamp<size_t>(trips / iterationsPerBucket, 4, mostBuckets);
  return members.create(threads) &&
         traced.reserve(trips * width * sizeof(uint32_t)) &&
         counts.reserveZeros(2 * buckets * threads * sizeof(uint32_t));
}

void Router::release() {
  members.clear();
  for (Buffer *buffer : {&traced, &labels, &digits, &counts})
    buffer->release();
}

double Router::price(const Prospect &prospect, long trips, unsigned threads) {
  constexpr double secondsPerLookup = 2e-9, passesToCluster = 8;
  const size_t share = size_t(trips) / threads,
               rows = share * widthFor(prospect);
  return secondsToTouch((share + rows) * sizeof(uint32_t)) +
         secondsPerLookup * double(rows) *
             (prospect.method == Method::Cluster ? passesToCluster : 2);
}

bool Router::step(Route &route, unsigned thread, unsigned threads,
                  double deadline) {
  Member &member = members[thread];
  Word heard, said;
  for (unsigned other = 0; other < threads; ++other) {
    const Word &word = members[other].words[member.steps % 2];
    heard.givesUp |= word.givesUp;
    heard.unlabelled += word.unlabelled;
  }
  member.stage =
      heard.givesUp ? Stage::Failed : run(route, thread, threads, heard, said);
  said.givesUp |= now() > deadline;
  member.words[++member.steps % 2] = said;
  return member.stage < Stage::Finished;
}

Router::Stage Router::run(Route &route, unsigned thread, unsigned threads,
                          Word heard, Word &said) {
  Member &member = members[thread];
  const auto boundary = [&](size_t number) {
    return std::min(trips, batchesIn(trips) * number / threads * batchSize);
  };
  const Range part = {boundary(thread), boundary(thread + 1)};
  switch (member.stage) {
  case Stage::Enrolled:
    return begin(member, threads);
  case Stage::Seeding:
    if (thread == 0)
      said.givesUp =
          (method != Method::Fetch &&
           !(route.iterations.reserve(trips * sizeof(uint32_t)) &&
             digits.reserve(trips))) ||
          (method != Method::Sort &&
           !(route.marks.reserve((batchesIn(trips) + 1) * sizeof(uint32_t)) &&
             route.rows.reserveZeros(batchesIn(trips) * Route::rowsPerBatch *
                                     sizeof(uint32_t)))) ||
          (method == Method::Cluster && !seed(member));
    return method == Method::Cluster ? Stage::Growing
           : method == Method::Sort  ? Stage::Counting
                                     : Stage::Listing;
  case Stage::Growing:
    // The last few would take as many passes again.
    if (constexpr size_t negligible = 64;
        member.steps == 2 ||
        (heard.unlabelled > trips / negligible && member.steps < mostSteps)) {
      said.unlabelled = grow(member, part);
      return Stage::Growing;
    }
    [[fallthrough]];
  case Stage::Counting:
    count(thread, part);
    return Stage::Placing;
  case Stage::Placing:
    place(route, thread, threads, part);
    return Stage::Refining;
  case Stage::Refining:
    refine(route, threads, part);
    return method == Method::Sort ? Stage::Finished : Stage::Listing;
  default:
    list(route, part);
    return Stage::Finished;
  }
}

Router::Stage Router::begin(Member &member, unsigned threads) const {
  size_t filled = 0;
  for (unsigned other = 0; other < threads; ++other) {
    filled += members[other].share.iterations;
    member.hull = member.hull.joined(members[other].share.rows);
  }
  if (filled != trips)
    return Stage::Failed;
  while (member.hull.size() >> member.shift >= buckets - 1)
    ++member.shift;
  // A label for each row must not outweigh the trace.
  constexpr size_t sparsest = 8, fewRows = 1 << 16;
  if (method == Method::Cluster &&
      member.hull.size() > std::max(sparsest * trips * width, fewRows))
    return Stage::Failed;
  return method != Method::Fetch && isLocalAsWritten() ? Stage::Needless
                                                       : Stage::Seeding;
}

/// True if the program has sorted its data since the survey.
bool Router::isLocalAsWritten() const {
  constexpr size_t sampled = 1024, fewestToTell = 1 << 16, near = 256;
  if (trips < fewestToTell)
    return false;
  size_t nearby = 0;
  for (size_t iteration = trips / 2; iteration < trips / 2 + sampled;
       ++iteration) {
    const uint32_t row = *rowsOf(iteration);
    nearby += row != noRow &&
              uint32_t(row - *rowsOf(iteration - 1) + near) < 2 * near;
  }
  return 4 * nearby > 3 * sampled;
}

/// Regions start at evenly spaced iterations. Each row may have a page to
/// itself, and larger regions would have more than the processor can keep
/// translated.
bool Router::seed(const Member &member) {
  if (!labels.reserveZeros((member.hull.size() + 1) * sizeof(Label)))
    return false;
  constexpr size_t rowsInRegion = 256;
  const size_t regions =
      std::clamp<size_t>(member.hull.size() / rowsInRegion, 2, buckets - 1);
  for (size_t region = 0; region < regions; ++region)
    if (const uint32_t row = *rowsOf(trips * region / regions); row != noRow)
      labels.data<Label>()[row - member.hull.begin].store(uint16_t(region + 1),
                                                          relaxed);
  return true;
}

/// An iteration that touches a region adds its other rows to it. Threads may
/// overwrite each other's labels, which only moves a border. Gives the
/// iterations that touch none yet.
size_t Router::grow(const Member &member, Range part) const {
  // The one after the last stands for noRow, and stays 0.
  const auto labelOf = [first = labels.data<Label>(),
                        hull = member.hull](uint32_t row) -> Label & {
    return first[std::min<size_t>(row - hull.begin, hull.size())];
  };
  size_t unlabelled = 0;
  for (size_t iteration = part.begin; iteration < part.end; ++iteration) {
    const uint32_t *const rows = rowsOf(iteration), *const coming = rowsOf(
                                                        std::min(iteration +
                                                                     lookahead,
                                                                 trips - 1));
    uint16_t least = UINT16_MAX, greatest = 0;
    for (unsigned i = 0; i < width; ++i) {
      __builtin_prefetch(&labelOf(coming[i]));
      const uint16_t label = labelOf(rows[i]).load(relaxed);
      least = std::min(least, label);
      greatest = std::max(greatest, label);
    }
    unlabelled += !greatest && rows[0] != noRow;
    if (greatest && !least)
      for (unsigned i = 0; i < width && rows[i] != noRow; ++i)
        if (!labelOf(rows[i]).load(relaxed))
          labelOf(rows[i]).store(greatest, relaxed);
  }
  return unlabelled;
}

/// Bucket 0 has the iterations that have no row, or no region.
template <class Visit>
void Router::forEachBucket(const Member &member, Range part,
                           Visit visit) const {
  const Label *const regions = labels.data<Label>();
  const Range hull = member.hull;
  const unsigned shift = member.shift;
  for (size_t iteration = part.begin; iteration < part.end; ++iteration) {
    const uint32_t row = *rowsOf(iteration);
    visit(iteration, row == noRow ? 0
                     : regions    ? regions[row - hull.begin].load(relaxed)
                                  : 1 + ((row - hull.begin) >> shift));
  }
}

void Router::count(unsigned thread, Range part) const {
  uint32_t *const own = counts.data<uint32_t>() + 2 * buckets * thread;
  forEachBucket(members[thread], part,
                [own](size_t, size_t bucket) { ++own[bucket]; });
}

void Router::place(Route &route, unsigned thread, unsigned threads,
                   Range part) const {
  const uint32_t *const all = counts.data<uint32_t>();
  uint32_t *const cursors =
      counts.data<uint32_t>() + (2 * thread + 1) * buckets;
  uint32_t position = 0;
  for (size_t bucket = 0; bucket < buckets; ++bucket) {
    for (unsigned other = 0; other < threads; ++other) {
      if (other == thread)
        cursors[bucket] = position;
      position += all[2 * buckets * other + bucket];
    }
  }
  auto *const iterations = route.iterations.data<uint32_t>();
  const Member &member = members[thread];
  const unsigned shift =
      method == Method::Sort ? std::max(member.shift, 8U) - 8 : 0;
  forEachBucket(member, part, [&](size_t iteration, size_t bucket) {
    const uint32_t at = cursors[bucket]++;
    iterations[at] = uint32_t(iteration);
    digits.data<uint8_t>()[at] =
        uint8_t((*rowsOf(iteration) - member.hull.begin) >> shift);
  });
}

/// Sorts each bucket that starts in `part` by its digits. Rows then come in
/// sequence, which the processor fetches by itself.
void Router::refine(Route &route, unsigned threads, Range part) const {
  constexpr size_t mostInBucket = 1 << 20;
  auto *const iterations = route.iterations.data<uint32_t>();
  const uint8_t *const digit = digits.data<uint8_t>();
  // The last thread's cursors have reached the ends of the buckets.
  const uint32_t *const ends =
      counts.data<uint32_t>() + (2 * threads - 1) * buckets;
  Buffer unsorted;
  for (size_t bucket = 1; bucket < buckets; ++bucket) {
    const Range all = {ends[bucket - 1], ends[bucket]};
    if (!part.contains(all.begin) || all.empty() || all.size() > mostInBucket ||
        !unsorted.reserve(all.size() * sizeof(uint32_t)))
      continue;
    std::copy_n(iterations + all.begin, all.size(), unsorted.data<uint32_t>());
    uint32_t next[UINT8_MAX + 2] = {uint32_t(all.begin)};
    for (size_t at = all.begin; at < all.end; ++at)
      ++next[digit[at] + 1];
    std::partial_sum(std::begin(next), std::end(next), next);
    for (size_t at = all.begin; at < all.end; ++at)
      iterations[next[digit[at]]++] = unsorted.data<uint32_t>()[at - all.begin];
  }
}

/// Each thread fills its own stretch of the rows, and leaves the rest of it.
void Router::list(Route &route, Range part) const {
  const uint32_t *const iterations = route.iterations.data<uint32_t>();
  auto *const listed = route.rows.data<uint32_t>(), *const marks =
                                                        route.marks
                                                            .data<uint32_t>();
  RecentRows recent;
  size_t length = batchesIn(part.begin) * Route::rowsPerBatch;
  const size_t room = batchesIn(part.end) * Route::rowsPerBatch;
  for (size_t position = part.begin; position < part.end; ++position) {
    if (position % batchSize == 0)
      marks[position / batchSize] = uint32_t(length);
    if (iterations && position + lookahead < trips)
      __builtin_prefetch(rowsOf(iterations[position + lookahead]));
    const uint32_t *const rows =
        rowsOf(iterations ? iterations[position] : position);
    for (unsigned i = 0; i < width && length < room; ++i) {
      listed[length] = rows[i];
      length += recent.isNew(rows[i]) && rows[i] != noRow;
    }
  }
  if (part.end == trips && !part.empty())
    marks[batchesIn(trips)] = uint32_t(length);
}

} // namespace ie

// Guide: hearing each iteration's rows, and planning from them.

#include "Crew.h"
#include <cmath>

namespace ie {
namespace {

template <class Holder, class Visit>
void forEachTraced(const Array<Holder> &holders, unsigned traced, Visit visit) {
  for (; traced; traced &= traced - 1)
    visit(holders[size_t(__builtin_ctz(traced))]);
}

} // namespace

void Guide::listen() {
  listens = true;
  // Without a known start, rows are counted from address 0.
  if (!footprint.rowArrays)
    showRows(0, sizeof(double));
  trace.start(rows[0].base, rows[0].bytes);
  // The first source has the first row.
  if (!lane->scatterer && !survey.size() &&
      order->router.rowsPerIteration() == 1)
    traced &= -traced;
  if (lane->scatterer)
    forEachTraced(lane->scatterer->targets, traced,
                  [&](Target &target) { target.tellTo(&trace); });
}

void Guide::stopListening() {
  traces = false;
  if (lane->scatterer)
    forEachTraced(lane->scatterer->targets, traced,
                  [](Target &target) { target.tellTo(nullptr); });
  else
    forEachTraced(lane->sources, traced,
                  [](Source &source) { source.stopNoting(); });
}

void Guide::beginTrace(ie_batch batch, long position) {
  if (!listens)
    listen();
  if (!lane->scatterer)
    forEachTraced(lane->sources, traced,
                  [](Source &source) { source.startNoting(); });
  trace.clear();
  tracedBatch = batch;
  tracedPosition = position;
}

void Guide::endTrace() {
  const auto [iterations, count] = std::exchange(tracedBatch, {});
  if (lane->scatterer)
    forEachTraced(lane->scatterer->targets, traced,
                  [](Target &target) { target.tellQueued(); });
  else
    for (size_t i = 0; i < size_t(count); ++i)
      forEachTraced(
          lane->sources, traced, [&, count = count](const Source &source) {
            const size_t each = uint32_t(source.noted()) / uint32_t(count);
            for (size_t load = i * each; load < (i + 1) * each; ++load)
              trace.note(source.notedAt(load));
          });
  if (survey.size()) {
    if (!survey[0].add(trace))
      endSurvey();
    return;
  }
  const size_t each = trace.size() / size_t(count);
  for (size_t i = 0; i < size_t(count); ++i)
    keep(iterations ? iterations[i] : size_t(tracedPosition) + i,
         trace.rowsIn({i * each, (i + 1) * each},
                      order->router.rowsPerIteration()));
}

void Guide::keep(size_t iteration, const RowList &list) {
  uint32_t *const first = order->router.rowsOf(iteration), *next = first;
  for (const uintptr_t row : list) {
    const uintptr_t number = row - order->prospect.rowBias;
    if (number != noRow && number <= UINT32_MAX) {
      kept.rows = kept.rows.joined({number, number + 1});
      *next++ = uint32_t(number);
    }
  }
  while (next != first + order->router.rowsPerIteration())
    *next++ = noRow;
  ++kept.iterations;
}

/// A trace that is cut short is worth nothing, so it had better stop early.
void Guide::foresee(double time, double room) {
  constexpr long warmParts = 128, tellingParts = 16;
  const long all = execution->trips / lane->threads;
  if (!warm.done && done >= all / warmParts)
    warm = {time, done};
  if (!warm.done || done - warm.done < all / tellingParts + 1 || done > all / 2)
    return;
  const double toCome =
      ((time - warm.time) / double(done - warm.done) -
       execution->originalSeconds / double(all + 1)) *
          double(all - done) +
      Router::price(order->prospect, execution->trips, lane->threads) / 2;
  if (toCome > room)
    neededStake = execution->stake + toCome - room;
}

void Guide::endSurvey() {
  if (listens) {
    Prospect &prospect = order->prospect =
        survey[0].judge(footprint, execution->mayPermute,
                        hasTrait(settings().forced, Row::Permutes) ||
                            (erratic::isOn && erratic::factor() > 2));
    for (size_t i = 0; i < footprint.ownArrays; ++i)
      prospect.ownArrays[i] = own[i].first;
    if (!lane->scatterer) {
      // A gather has its own ways with single loads.
      if (prospect.method == Method::Fetch || prospect.isLongShot)
        prospect.method = Method::None;
      prospect.mayFetch = false;
    }
    hasSurveyed = true;
    surveySeconds = now() - began - expectedSeconds();
  }
  survey.clear();
  stopListening();
}

void Guide::finish() {
  if (tracedBatch.ie_count)
    endTrace();
  if (survey.size())
    endSurvey();
  stopListening();
}

bool Guide::plan() {
  if (!execution->course.traces)
    return false;
  if (!std::exchange(isEnrolled, true)) {
    order->router.enrol(lane->thread, kept);
    planningDeadline = execution->isPaced ? began + execution->originalSeconds +
                                                execution->stake
                                          : HUGE_VAL;
    return true;
  }
  return order->router.step(order->route, lane->thread, lane->threads,
                            planningDeadline);
}

} // namespace ie

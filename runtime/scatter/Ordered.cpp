// `ordered`: threads apply their updates in turn. One whose turn has not come
// logs ahead.

#include "Gate.h"
#include "scatter/Scatterer.h"

namespace ie {

constexpr unsigned logTargetShift = 56;

extern const ScatterRow rowOfOrdered = {
    {"ordered", nullptr, Row::KeepsOrder},
    [](const ScatterSurvey &) { return Promise::None; },
    nullptr,
    nullptr};

void Scatterer::takeOrderedTurn() {
  waitUntil([&] { return team->turn == thread; });
  for (size_t i = 0; i < logLength; ++i) {
    const ie_queued &entry = logEntries.data<ie_queued>()[i];
    ie_queued plain = {entry.ie_at & ((uintptr_t(1) << logTargetShift) - 1),
                       entry.ie_value};
    const Algebra &algebra = *targets[entry.ie_at >> logTargetShift].algebra;
    if (hasCompany())
      algebra.drainAtomically(memoryAt(plain.ie_at), &plain.ie_value,
                              algebra.size);
    else
      algebra.applyQueued(&plain, 1);
  }
  mode = Mode::Alone;
  deferNothing();
}

void *Scatterer::log(Target &target, uintptr_t at) {
  const size_t bytes = (logLength + 1) * sizeof(ie_queued);
  if (team->turn.load(std::memory_order_relaxed) == thread ||
      !(execution->traits & IE_REPLAYABLE) || uint64_t(at) >> logTargetShift ||
      (bytes > logEntries.size() && !logEntries.reserve(2 * bytes))) {
    takeOrderedTurn();
    return hasCompany() ? nullptr : memoryAt(at);
  }
  if (!target.deferred().contains(at))
    target.watchAlso({at, at + 1});
  ie_queued &entry = logEntries.data<ie_queued>()[logLength++];
  entry = {at | uint64_t(&target - targets.begin()) << logTargetShift,
           target.algebra->identity};
  return &entry.ie_value;
}

} // namespace ie

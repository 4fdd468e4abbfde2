// Driver: each thread's part in an execution.

#include "Gate.h"
#include "Site.h"

namespace ie {

ie_lane &Driver::openLane(unsigned thread, unsigned threads) {
  ie_lane &lane = crew->lanes[thread];
  lane.driver = this;
  lane.thread = thread;
  lane.threads = threads;
  lane.scatterer = site->targets ? &crew->team.members[thread] : nullptr;
  chargeTo(site->account);
  if (execution.isExclusive)
    gate::setInsideExclusion(true);
  if (lane.scatterer)
    lane.scatterer->open(execution, crew->team,
                         plan ? &plan->targets[size_t(thread) * site->targets]
                              : nullptr,
                         thread, threads);
  if (execution.gather.step != Step::Original)
    lane.grower.open(execution, plan->growth, plan->coverages[thread],
                     lane.sources);
  return lane;
}

ie_source &Driver::openSource(ie_lane &lane, unsigned index, bool mayCopy) {
  lane.sources[index].open(execution.gather,
                           plan->sources[lane.thread * site->sources + index],
                           mayCopy, lane.grower.usesPlan());
  return lane.sources[index];
}

long Driver::nextSlice(ie_lane &lane) const {
  return lane.scatterer ? lane.scatterer->nextSlice() : lane.grower.next();
}

long Driver::chunk(const ie_lane &lane, long written) const {
  constexpr long safeChunk = 4096, chunksPerThread = 64;
  const long trips = std::max(execution.trips, 1L), threads = lane.threads;
  const bool isOrdered = hasTrait(execution.scatter.strategy, Row::KeepsOrder);
  if (!isOrdered && !(execution.traits & IE_REMAPPABLE))
    return written;
  long wanted = (trips + threads - 1) / threads;
  if (trips > mostTripsToWiden)
    wanted = safeChunk;
  else if (!isOrdered && (execution.isCyclic || execution.traits & IE_DYNAMIC))
    wanted = std::max(trips / (threads * chunksPerThread * 4), 1L);
  // The iterations of one written chunk may depend on each other.
  const long unit = std::max(written, 1L);
  return ((wanted - 1) / unit + 1) * unit;
}

bool Driver::finishLane(ie_lane &lane) {
  if (execution.gather.step != Step::Original) {
    lane.grower.finish();
    for (Source &source : lane.sources)
      source.finish();
  }
  if (execution.isExclusive)
    gate::setInsideExclusion(false);
  return lane.scatterer && lane.scatterer->finish();
}

} // namespace ie

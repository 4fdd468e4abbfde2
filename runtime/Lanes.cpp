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
  // Such a loop watches no write, as its arrays are checked to be apart.
  if ((execution.traits & (IE_INDEPENDENT | IE_NEEDS_TEAM)) == IE_INDEPENDENT)
    mayCopy &= execution.mayPermute;
  lane.sources[index].open(execution.gather,
                           plan->sources[lane.thread * site->sources + index],
                           mayCopy, lane.grower.usesPlan());
  return lane.sources[index];
}

Guide *Driver::openGuide(ie_lane &lane, unsigned traced) {
  if (!execution.course.isGuided())
    return nullptr;
  lane.guide.open(execution, plan->order, lane, traced);
  return &lane.guide;
}

long Driver::nextSlice(ie_lane &lane) const {
  const long slice = lane.scatterer                ? lane.scatterer->nextSlice()
                     : execution.course.isGuided() ? lane.guide.nextSlice()
                                                   : lane.grower.next();
  lane.guide.noteSlice(slice);
  return slice;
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
  if (execution.course.isGuided())
    lane.guide.finish();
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

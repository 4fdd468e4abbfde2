#include "Crew.h"

namespace ie {
namespace {

/// One list for each solo thread's number, and the last for teams.
std::atomic<Crew *> crews[mostSoloThreads + 1];

} // namespace

Crew *Crew::borrow(std::optional<unsigned> soloThread, unsigned threads,
                   unsigned targets, unsigned sources) {
  std::atomic<Crew *> &list = crews[soloThread.value_or(mostSoloThreads)];
  Crew *crew = list;
  while (crew && !crew->tryBorrow())
    crew = crew->next;
  if (!crew && (crew = create<Crew>())) {
    crew->next = list;
    while (!list.compare_exchange_weak(crew->next, crew)) {
    }
  }
  if (!crew || crew->fit(threads, targets, sources))
    return crew;
  crew->giveBack();
  return nullptr;
}

bool Crew::fit(unsigned threads, unsigned targets, unsigned sources) {
  bool fits = lanes.reuse(threads) && (!targets || team.members.reuse(threads));
  for (unsigned thread = 0; thread < threads && fits; ++thread)
    fits = lanes[thread].sources.reuse(sources) &&
           (!targets || team.members[thread].targets.reuse(targets));
  return fits;
}

void Crew::releaseScratch() {
  team.members.showAll();
  for (Scatterer &scatterer : team.members)
    scatterer.release();
}

void Crew::releaseIdle() {
  for (Crew *crew : crews)
    for (; crew; crew = crew->next)
      if (crew->tryBorrow()) {
        crew->releaseScratch();
        crew->giveBack();
      }
}

} // namespace ie

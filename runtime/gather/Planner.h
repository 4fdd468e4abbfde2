// Which gather strategies suit what a probe saw.
#pragma once

#include "gather/Source.h"

namespace ie {

/// `plans` holds every source of every thread. `isCyclic` says that the
/// iterations were dealt out anew, which alone may be a gain.
inline Outcome planGathers(const Array<SourcePlan> &plans, size_t count,
                           bool isCyclic) {
  Outcome outcome;

  bool isScattered = false, mayCopy = false, isSkewed = false, isVast = false;
  for (size_t i = 0; i < count; ++i) {
    const SourcePlan &plan = plans[i];
    if (!plan.isScattered)
      continue;
    isScattered = true;
    outcome.hasChanged |= plan.hasChanged;
    mayCopy |= plan.mayCopy;
    isSkewed |= plan.isSkewed;
    isVast |= plan.isVast;
  }
  outcome.isLongShot = isScattered && !isVast;
  if (mayCopy)
    outcome.shortlist.add(Strategy::Stream);
  if (mayCopy && isSkewed)
    outcome.shortlist.add(Strategy::Replica);
  if (isScattered)
    outcome.shortlist.add(Strategy::Prefetch);
  else if (isCyclic)
    outcome.shortlist.add(Strategy::Balance);
  return outcome;
}

} // namespace ie

// Turns the block counts of an inspection into a plan and a shortlist.
#pragma once

#include "Execution.h"
#include "scatter/TargetPlan.h"

namespace ie {

struct ScatterTeam;

/// Fills one thread's plans. Each thread calls it once all have finished.
void planTargets(const ScatterTeam &team, unsigned thread, unsigned threads,
                 TargetPlan *plans);

/// Adds the team's figures to `plans`, which holds `targets` entries for each
/// thread, and says which strategies suit them. With `wantsAny` there is one.
void planTeam(const Execution &execution, Array<TargetPlan> &plans,
              unsigned targets, unsigned threads, bool wantsAny,
              Outcome &outcome);

} // namespace ie

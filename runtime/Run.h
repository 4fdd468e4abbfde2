// One thread's way into an execution, which the three shapes of loop share.
#pragma once

#include "Site.h"

namespace ie {

/// What ie_record must do for this thread, beside IE_DUTY_BARRIER.
enum Duty : int {
  Unshares = 1 << 1,
  Drives = 1 << 2,
  Counts = 1 << 3,
  IsValid = 1 << 4,
  IsSolo = 1 << 5,
  Leads = 1 << 6, ///< It decided for a team that met.
  IsForced = 1 << 7,
  Screens = 1 << 9,
  IsTeam = 1 << 10, ///< Of an `omp for` that can meet.
};
static_assert(IE_DUTY_REVIEW == 1 << 8);

/// Clears `run`. Null if the loop has no site, and so runs as written.
Site *start(ie_run &run, const ie_site &loop, int thread);
/// Chooses the branch, for a team or with `IsSolo` for one thread.
void decide(ie_run &run, Site &site, Driver &driver, const ie_site &loop,
            int valid, ie_pattern pattern, ie_team team);
/// For the statistics of an execution that no driver hears of.
void noteUndecided(ie_run &run, Site &site, const ie_site &loop, int valid,
                   ie_team team);
/// The last step before either branch.
int enter(ie_run &run, bool scatters, bool isExclusive);

/// True if no setting overrides selection.
bool isAutomatic();
bool isValidPath(const ie_site &loop, bool flagsSayValid, bool repeats,
                 ie_team team);
/// False if IE_STRATEGY names one that this loop cannot use.
bool mayRunExecutor(const ie_site &loop, bool isSolo);

} // namespace ie

// The functions that an `omp for` calls whose team can meet.

#include "Run.h"
#include "host/Own.h"

using namespace ie;

int own::ie_mustMeet(ie_run *run, const ie_site *loop, int valid,
                     ie_pattern pattern, ie_team team) {
  Site *site = start(*run, *loop, team.ie_thread);
  if (!site)
    return enter(*run, loop->ie_targets, false);
  const bool mayRun = mayRunExecutor(*loop, false) || settings().deterministic;
  const Meeting::Way way =
      mayRun ? site->meeting.enter(pattern.ie_trips, unsigned(team.ie_threads))
             : Meeting::Way::Never;
  if (way == Meeting::Way::Never) {
    run->ie_duties |= IsTeam | (mayRun ? 0 : IsForced);
    if (run->ie_duties & Counts)
      noteUndecided(*run, *site, *loop, valid, team);
    return enter(*run, loop->ie_targets, false);
  }
  run->ie_duties = IsTeam | (loop->ie_traits & IE_NOWAIT ? IE_DUTY_BARRIER : 0);
  if (way == Meeting::Way::Before || !(valid & IE_MAY_REVIEW) ||
      !isAutomatic() || loop->ie_traits & IE_REDUCTION)
    return 1;
  run->ie_duties |= IE_DUTY_REVIEW;
  return enter(*run, loop->ie_targets, false);
}

void own::ie_decideForTeam(ie_run *run, const ie_site *loop, int valid,
                           ie_pattern pattern, ie_team team) {
  Site &site = *static_cast<Site *>(run->ie_siteRecord);
  Meeting &meeting = site.meeting;
  run->ie_duties |= Leads | (settings().statistics ? Counts : 0);
  run->ie_started = meeting.firstArrival;
  meeting.met = now();
  decide(*run, site, site.driver, *loop, valid, pattern, team);
  // Patterns may take turns, of which only some gain.
  constexpr unsigned originalsToMeetAfter = 2, originalsToRetire = 64;
  const unsigned originals = meeting.originalsInARow =
      run->copy ? 0 : meeting.originalsInARow + 1;
  const bool retires =
      originals > originalsToRetire && isAutomatic() && site.driver.isInDebt();
  meeting.leave(unsigned(team.ie_threads), pattern.ie_trips,
                retires                            ? Meeting::Way::Never
                : originals < originalsToMeetAfter ? Meeting::Way::Before
                                                   : Meeting::Way::After);
}

void own::ie_review(ie_run *run, const ie_site *loop, int valid,
                    ie_pattern pattern, ie_team team) {
  Site &site = *static_cast<Site *>(run->ie_siteRecord);
  Meeting &meeting = site.meeting;
  const double ended = now(), seconds = ended - meeting.firstArrival;
  decide(*run, site, site.driver, *loop, valid, pattern, team);
  Summary summary;
  Meeting::Way next = Meeting::Way::After;
  const double cost = meeting.isBarrierKnown() ? meeting.barrierSeconds() : 0;
  if (run->ie_duties & Drives) {
    summary = site.driver.end(seconds);
    summary.motive =
        run->ie_duties & IsValid ? summary.motive : Motive::InvalidPath;
    const bool willBeValid = isValidPath(*loop, valid & 1, true, team);
    if (willBeValid && site.driver.wantsExecutor(
                           meeting.secondsBefore(loop->ie_traits & IE_DYNAMIC)))
      next = Meeting::Way::Before;
    // A loop that has given up may cost this share.
    constexpr double negligible = 0.005;
    if (cost > negligible * seconds &&
        ((site.driver.isResting() && summary.motive != Motive::TooDear) ||
         !willBeValid))
      next = Meeting::Way::Never;
    site.driver.unlock();
  }
  if (cost > Ledger::share * seconds && site.driver.isInDebt())
    next = Meeting::Way::Never;
  if (settings().statistics)
    site.counters.addExecution(summary, run->ie_duties & IsValid, seconds);
  meeting.leave(unsigned(team.ie_threads), pattern.ie_trips,
                erratic::isOn ? Meeting::Way::Before : next);
  run->ie_duties = (run->ie_duties & ~Drives) | Leads;
  run->ie_started = ended;
}

int own::ie_follow(ie_run *run, void *driver, int copy) {
  run->ie_driver = driver;
  run->copy = copy;
  run->ie_duties |= copy ? IE_DUTY_BARRIER : 0;
  return enter(*run, static_cast<Site *>(run->ie_siteRecord)->targets, copy);
}

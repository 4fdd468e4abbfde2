// The functions that rewritten code calls.

#include "Company.h"
#include "Gate.h"
#include "Run.h"
#include "host/Own.h"

using namespace ie;

namespace {

/// The solo loop that this thread is timing.
thread_local struct {
  double started;
  long trips;
  unsigned threads;
} screened;

/// Gives the executions that inline code may skip.
ie_rest record(ie_run &run, bool mayDelegate) {
  if (run.ie_duties & Unshares)
    gate::unshare();
  if (!(run.ie_duties & (Drives | Counts | Leads | Screens)))
    return {};
  Site &site = *static_cast<Site *>(run.ie_siteRecord);
  if (run.ie_duties & Screens)
    site.screen.add(secondsOn(CLOCK_THREAD_CPUTIME_ID) - screened.started,
                    screened.trips, screened.threads);
  const double seconds = now() - run.ie_started;
  if (run.ie_duties & IE_DUTY_REVIEW) {
    site.meeting.noteBarrier(seconds);
    site.driver.charge(seconds);
    site.counters.savedNanoseconds -= int64_t(seconds * 1e9);
    return {};
  }

  Summary summary;
  ie_rest rest = {};
  if (run.ie_duties & IsForced)
    summary.motive = Motive::Forced;
  else if (run.ie_duties & IsValid &&
           site.counters.motive == Motive::InvalidPath)
    summary.motive = Motive::TooSmall;
  const bool hasMetInVain = run.ie_duties & Leads && !run.copy;
  if (hasMetInVain)
    site.driver.charge(std::min(seconds, site.meeting.met - run.ie_started));
  if (run.ie_duties & Drives) {
    Driver &driver = *static_cast<Driver *>(run.ie_driver);
    summary =
        driver.end(seconds, hasMetInVain && site.meeting.barrierSeconds() > 0);
    if (!(run.ie_duties & (IsTeam | IsSolo)) && mayDelegate)
      rest = driver.delegateSkips();
    driver.unlock();
    if (!(run.ie_duties & IsValid) && summary.step == Step::Original)
      summary.motive = Motive::InvalidPath;
    if (settings().statistics)
      site.counters.addWork(summary);
  }
  if (run.ie_duties & Counts)
    site.counters.addExecution(summary, run.ie_duties & IsValid, seconds);
  return rest;
}

} // namespace

int own::ie_decide(ie_run *run, const ie_site *loop, int valid,
                   ie_pattern pattern, ie_team team) {
  if (Site *site = start(*run, *loop, 0))
    decide(*run, *site, site->driver, *loop, valid, pattern, team);
  return run->copy < 0 ? -1 : enter(*run, loop->ie_targets, run->copy);
}

int own::ie_decideSolo(ie_run *run, const ie_site *loop, int valid,
                       ie_pattern pattern, ie_team team) {
  Site *site = start(*run, *loop, team.ie_thread);
  run->ie_duties |= IsSolo;
  if (site && isAutomatic() && !site->screen.isPassed(pattern.ie_trips)) {
    if (run->ie_duties & Counts)
      noteUndecided(*run, *site, *loop, valid, team);
    // Waiting at a barrier is no work, and this clock leaves most of it out.
    if (uint64_t(pattern.ie_trips) >= site->screen.threshold()) {
      run->ie_duties |= Screens;
      screened = {secondsOn(CLOCK_THREAD_CPUTIME_ID), pattern.ie_trips,
                  unsigned(team.ie_threads)};
    }
  } else if (Driver *driver =
                 site ? site->soloDriver(unsigned(team.ie_thread)) : nullptr) {
    decide(*run, *site, *driver, *loop, valid, pattern, team);
  }
  return enter(*run, loop->ie_targets, false);
}

void own::ie_record(ie_run *run) { record(*run, false); }

ie_rest own::ie_recordAndRest(ie_run *run, const ie_site *loop) {
  // Statistics count every execution, and only an executor may fit the stack or
  // keep the order.
  const bool mayRest = !settings().statistics && run->ie_siteRecord &&
                       !(loop->ie_traits & IE_REDUCTION) &&
                       !(settings().deterministic && loop->ie_targets);
  ie_rest rest = record(*run, mayRest);
  if (!mayRest)
    return {};
  const Site &site = *static_cast<Site *>(run->ie_siteRecord);
  if (run->ie_duties & IsForced &&
      !mayRunExecutor(*loop, run->ie_duties & IsSolo))
    rest = {LONG_MAX, LONG_MAX};
  else if (run->ie_duties & (IsTeam | IsSolo))
    rest = {run->ie_duties & IsTeam ? site.meeting.threshold()
                                    : site.screen.threshold(),
            0};
  if (rest.ie_below && loop->ie_targets)
    gate::allowBypass();
  return rest;
}

void own::ie_answerRollCall(int member) { company::introduce(member); }

ie_lane *own::ie_takeLane(const ie_run *run, int thread, int threads) {
  if (!run->copy)
    return nullptr;
  company::introduce(thread);
  Driver &driver = *static_cast<Driver *>(run->ie_driver);
  return run->ie_duties & IsSolo
             ? &driver.openLane(0, 1)
             : &driver.openLane(unsigned(thread), unsigned(threads));
}

int own::ie_finishLane(ie_lane *lane) {
  return lane->driver->finishLane(*lane);
}

void own::ie_mergeLane(ie_lane *lane) { lane->scatterer->merge(); }

long own::ie_nextSlice(ie_lane *lane) { return lane->driver->nextSlice(*lane); }

ie_guide *own::ie_openGuide(ie_lane *lane, unsigned traced) {
  return lane->driver->openGuide(*lane, traced);
}

void own::ie_showRows(ie_guide *guide, const volatile void *array,
                      ie_size rowBytes) {
  static_cast<Guide *>(guide)->showRows(addressOf(array), rowBytes);
}

void own::ie_showOwn(ie_guide *guide, ie_span first, ie_size strideBytes) {
  static_cast<Guide *>(guide)->showOwn(first, strideBytes);
}

long own::ie_guidedChunk(const ie_guide *guide, long written) {
  return static_cast<const Guide *>(guide)->chunk(written);
}

ie_batch own::ie_nextBatch(ie_guide *guide, long position, long sliceEnd,
                           long stripEnd) {
  return static_cast<Guide *>(guide)->nextBatch(position, sliceEnd, stripEnd);
}

int own::ie_planOrder(ie_guide *guide) {
  return static_cast<Guide *>(guide)->plan();
}

long own::ie_tripsOf(const ie_lane *lane) { return lane->driver->trips(); }

long own::ie_chunk(const ie_lane *lane, long written) {
  return lane->driver->chunk(*lane, written);
}

void own::ie_declareExtent(ie_lane *lane, unsigned target,
                           const volatile void *array, ie_size bytes) {
  lane->scatterer->targets[target].addExtent(
      {addressOf(array), addressOf(array) + bytes});
}

const ie_target *own::ie_openTarget(ie_lane *lane, unsigned index,
                                    const volatile void *base) {
  static const ie_target unused = {};
  return lane ? &lane->scatterer->openTarget(index, addressOf(base)) : &unused;
}

void *own::ie_holdRow(ie_target *target, ie_address at, ie_size bytes,
                      int kind) {
  const Range row = {at, at + bytes};
  return row.empty() ? nullptr
                     : static_cast<Target *>(target)->holdRow(row, kind);
}

const ie_source *own::ie_openSource(ie_lane *lane, unsigned index,
                                    int mayCopy) {
  static const ie_source unused = {};
  return lane ? &lane->driver->openSource(*lane, index, mayCopy) : &unused;
}

void own::ie_identify(ie_target *target, const long *table,
                      const char *classes) {
  static_cast<Target *>(target)->identify(table, classes);
}

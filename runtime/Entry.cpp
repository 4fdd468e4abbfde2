// The functions that rewritten code calls.

#include "Company.h"
#include "Gate.h"
#include "Site.h"
#include "flags/Mode.h"
#include <cstdio>

using namespace ie;

namespace {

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

bool isAutomatic() {
  return settings().choice == Settings::Choice::Auto &&
         !settings().deterministic;
}

/// What a meeting before the loop adds: four barriers, and under a dynamic
/// schedule, the work that early threads could have done.
double meetingSeconds(const Meeting &meeting, const ie_site &loop) {
  const double skew = std::max(meeting.lastArrival - meeting.firstArrival, 0.0);
  return 4 * meeting.barrierSeconds() +
         (loop.ie_traits & IE_DYNAMIC ? skew : 0);
}

bool isValidPath(const ie_site &loop, bool flagsSayValid, bool repeats,
                 ie_team team) {
  const CallPathMode mode = callPathMode();
  if (team.ie_level > 1)
    return false;
  if (mode != CallPathMode::Auto && mode != CallPathMode::Flags)
    return flagsSayValid;
  if (loop.ie_traits & IE_NEVER_VALID)
    return false;
  const bool hasOuterLoop =
      loop.ie_traits & IE_OWN_OUTER_LOOP ||
      (repeats && loop.ie_traits & IE_PROMOTABLE && mode == CallPathMode::Auto);
  return flagsSayValid ||
         (hasOuterLoop && !ie_hasInvalidEnclosingStructure(loop.ie_funcID));
}

/// False if IE_STRATEGY names one that this loop cannot use.
bool mayRunExecutor(const ie_site &loop, bool isSolo) {
  return settings().choice != Settings::Choice::Forced ||
         rowOf(settings().forced).applies(loop, isSolo);
}

void warnOfUnordered(const char *file, unsigned line, const char *cause) {
  std::fprintf(stderr, "ie: warning: %s:%u: updates stay unordered: %s\n", file,
               line, cause);
}

void nameAsUnordered(Site &site, const char *cause) {
  if (!site.isNamedUnordered.exchange(true))
    warnOfUnordered(site.file, site.line, cause);
}

/// True if the execution takes the serial order. Otherwise says why not.
bool canOrder(Site &site, const ie_site &loop, long trips, ie_team team,
              bool isSolo) {
  if (!settings().deterministic || !loop.ie_targets)
    return false;
  if (site.isAbandoned) {
    nameAsUnordered(site, "the process was forked while the loop ran");
    return false;
  }
  const char *cause =
      isSolo              ? "its threads cannot be made to meet"
      : team.ie_level > 1 ? "the loop runs in a nested team"
      : !(loop.ie_traits & IE_ORDERABLE)
          ? "its schedule or its clauses tie the threads together"
      : loop.ie_traits & IE_WIDENS_CHUNKS && trips > Driver::mostTripsToWiden
          ? "it has too many iterations to widen its chunks"
          : nullptr;
  if (cause && (team.ie_threads > 1 || team.ie_level > 1))
    nameAsUnordered(site, cause);
  return !isSolo && team.ie_level <= 1 && (!cause || team.ie_threads == 1);
}

/// Chooses the branch, for a team or with `IsSolo` for one thread.
void decide(ie_run &run, Site &site, Driver &driver, const ie_site &loop,
            int valid, ie_pattern pattern, ie_team team) {
  const bool isSolo = run.ie_duties & IsSolo;
  const bool repeats = driver.hasRun.load(std::memory_order_relaxed);
  if (!repeats)
    driver.hasRun = true;
  const bool isValid = isValidPath(loop, valid & 1, repeats, team);
  const bool avoidsOriginal = valid & IE_AVOID_ORIGINAL && team.ie_level <= 1;
  // A trial risks only a slice, so a long scatter need not wait to be repeated.
  constexpr long fewestTripsUntimed = 4096;
  const bool mayBecomeValid = !repeats && loop.ie_traits & IE_PROMOTABLE &&
                              isValidPath(loop, false, true, team);
  const bool isTried =
      isAutomatic() ? (isValid || mayBecomeValid) &&
                          (repeats || pattern.ie_trips >= fewestTripsUntimed)
                    : isValid;
  const Request request = {
      &loop,
      pattern,
      isSolo ? 1U : unsigned(team.ie_threads),
      isSolo ? std::optional(unsigned(team.ie_thread)) : std::nullopt,
      isSolo ? unsigned(team.ie_threads) : 1,
      avoidsOriginal,
      (valid & IE_GIVES_OPERANDS) != 0,
      run.ie_duties & IE_DUTY_REVIEW || !(isTried || avoidsOriginal),
      run.ie_duties & IsTeam ? meetingSeconds(site.meeting, loop) : 0};
  run.ie_duties |= isValid ? IsValid : 0;

  // Alone, a thread sees the original as it was. In a team that would be a race
  // with the threads that finish first.
  const bool mayLeaveOriginal =
      team.ie_threads > (loop.ie_traits & IE_SEES_ORIGINAL ? 1 : 0);
  const auto callsRoll = [&] {
    if (!(valid & IE_MAY_CALL_ROLL) || !loop.ie_targets ||
        !company::wantsRollCall(team.ie_threads))
      return false;
    driver.hasRun = repeats;
    run.copy = -1;
    return true;
  };

  if (!mayLeaveOriginal)
    return;
  if (canOrder(site, loop, pattern.ie_trips, team, isSolo)) {
    if (callsRoll())
      return;
    waitUntil([&] { return driver.tryLock(); });
    run.ie_duties |= Drives;
    run.copy = driver.beginOrdered(site, request);
    if (!run.copy)
      nameAsUnordered(
          site, driver.isKeptByCompany()
                    ? describe(Motive::Company)
                    : "there is no memory, or another loop is in the way");
  } else if (!mayRunExecutor(loop, isSolo) || valid & IE_KEEP_ORIGINAL) {
    run.ie_duties |= IsForced;
  } else if (team.ie_level <= 1 && !driver.skips(pattern.ie_trips) &&
             (request.onlyObserves || !callsRoll()) && driver.tryLock()) {
    run.ie_duties |= Drives;
    run.copy = driver.begin(site, request);
  }
  if (run.ie_duties & Drives)
    run.ie_driver = &driver;
}

Site *start(ie_run &run, const ie_site &loop, int thread) {
  company::introduce(thread);
  Site *site = siteOf(loop);
  // Without a site there is nowhere to note each loop, so only the first is
  // named.
  static std::atomic<bool> hasWarned;
  if (!site && loop.ie_targets && settings().deterministic &&
      !hasWarned.exchange(true))
    warnOfUnordered(loop.ie_file, loop.ie_line, "there is no memory");
  run = {site, nullptr, 0,
         site && thread == 0 && settings().statistics ? Counts : 0, 0};
  return site;
}

/// The last step before either branch.
int enter(ie_run &run, bool scatters, bool isExclusive) {
  if (scatters && !isExclusive) {
    gate::share();
    run.ie_duties |= Unshares;
  }
  if (run.ie_duties & (Drives | Counts) && !(run.ie_duties & Leads))
    run.ie_started = now();
  return run.copy;
}

/// For the statistics of an execution that no driver hears of.
void noteUndecided(ie_run &run, Site &site, const ie_site &loop, int valid,
                   ie_team team) {
  if (isValidPath(loop, valid & 1, site.driver.hasRun.exchange(true), team))
    run.ie_duties |= IsValid;
}

/// The solo loop that this thread is timing.
[[gnu::tls_model("initial-exec")]] thread_local struct {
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

int ie_decide(ie_run *run, const ie_site *loop, int valid, ie_pattern pattern,
              ie_team team) {
  if (Site *site = start(*run, *loop, 0))
    decide(*run, *site, site->driver, *loop, valid, pattern, team);
  return run->copy < 0 ? -1 : enter(*run, loop->ie_targets, run->copy);
}

int ie_decideSolo(ie_run *run, const ie_site *loop, int valid,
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

int ie_mustMeet(ie_run *run, const ie_site *loop, int valid, ie_pattern pattern,
                ie_team team) {
  Site *site = start(*run, *loop, team.ie_thread);
  if (!site)
    return enter(*run, true, false);
  const bool mayRun = mayRunExecutor(*loop, false) || settings().deterministic;
  const Meeting::Way way =
      mayRun ? site->meeting.enter(pattern.ie_trips, unsigned(team.ie_threads))
             : Meeting::Way::Never;
  if (way == Meeting::Way::Never) {
    run->ie_duties |= IsTeam | (mayRun ? 0 : IsForced);
    if (run->ie_duties & Counts)
      noteUndecided(*run, *site, *loop, valid, team);
    return enter(*run, true, false);
  }
  run->ie_duties = IsTeam | (loop->ie_traits & IE_NOWAIT ? IE_DUTY_BARRIER : 0);
  if (way == Meeting::Way::Before || !(valid & IE_MAY_REVIEW) ||
      !isAutomatic() || loop->ie_traits & IE_REDUCTION)
    return 1;
  run->ie_duties |= IE_DUTY_REVIEW;
  return enter(*run, true, false);
}

void ie_decideForTeam(ie_run *run, const ie_site *loop, int valid,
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

void ie_review(ie_run *run, const ie_site *loop, int valid, ie_pattern pattern,
               ie_team team) {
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
    if (willBeValid &&
        site.driver.wantsExecutor(meetingSeconds(meeting, *loop)))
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

int ie_follow(ie_run *run, void *driver, int copy) {
  run->ie_driver = driver;
  run->copy = copy;
  run->ie_duties |= copy ? IE_DUTY_BARRIER : 0;
  return enter(*run, true, copy);
}

void ie_record(ie_run *run) { record(*run, false); }

ie_rest ie_recordAndRest(ie_run *run, const ie_site *loop) {
  // Statistics count every execution, and only an executor may fit the stack.
  const bool mayRest = !settings().statistics && run->ie_siteRecord &&
                       !(loop->ie_traits & IE_REDUCTION);
  ie_rest rest = record(*run, mayRest);
  if (!mayRest)
    return {};
  const Site &site = *static_cast<Site *>(run->ie_siteRecord);
  if (run->ie_duties & IsForced && !settings().deterministic &&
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

void ie_answerRollCall(int member) { company::introduce(member); }

ie_lane *ie_takeLane(const ie_run *run, int thread, int threads) {
  if (!run->copy)
    return nullptr;
  company::introduce(thread);
  Driver &driver = *static_cast<Driver *>(run->ie_driver);
  return run->ie_duties & IsSolo
             ? &driver.openLane(0, 1)
             : &driver.openLane(unsigned(thread), unsigned(threads));
}

int ie_finishLane(ie_lane *lane) { return lane->driver->finishLane(*lane); }

void ie_mergeLane(ie_lane *lane) { lane->scatterer->merge(); }

long ie_nextSlice(ie_lane *lane) { return lane->driver->nextSlice(*lane); }

long ie_tripsOf(const ie_lane *lane) { return lane->driver->trips(); }

long ie_chunk(const ie_lane *lane, long written) {
  return lane->driver->chunk(*lane, written);
}

void ie_declareExtent(ie_lane *lane, unsigned target,
                      const volatile void *array, ie_size bytes) {
  lane->scatterer->targets[target].addExtent(
      {addressOf(array), addressOf(array) + bytes});
}

const ie_target *ie_openTarget(ie_lane *lane, unsigned index,
                               const volatile void *base) {
  static const ie_target unused = {};
  return lane ? &lane->scatterer->openTarget(index, addressOf(base)) : &unused;
}

void *ie_holdRow(ie_target *target, ie_address at, ie_size bytes, int kind) {
  const Range row = {at, at + bytes};
  return row.empty() ? nullptr
                     : static_cast<Target *>(target)->holdRow(row, kind);
}

const ie_source *ie_openSource(ie_lane *lane, unsigned index, int mayCopy) {
  static const ie_source unused = {};
  return lane ? &lane->driver->openSource(*lane, index, mayCopy) : &unused;
}

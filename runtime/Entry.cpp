// The functions that rewritten code calls.

#include "Gate.h"
#include "Site.h"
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
};

/// A meeting costs a few barriers: too much beside a loop as short as this.
constexpr double briefForMeeting = 100e-6;
constexpr unsigned briefOriginalsToStopMeeting = 16;

bool isValidPath(const ie_site &loop, bool flagsSayValid, bool repeats,
                 ie_team team) {
  const CallPathMode mode = settings().callPath;
  if (team.level > 1)
    return false;
  if (mode != CallPathMode::Auto && mode != CallPathMode::Flags)
    return flagsSayValid;
  if (loop.traits & IE_NEVER_VALID)
    return false;
  const bool hasOuterLoop =
      loop.traits & IE_OWN_OUTER_LOOP ||
      (repeats && loop.traits & IE_PROMOTABLE && mode == CallPathMode::Auto);
  return flagsSayValid ||
         (hasOuterLoop && !ie_hasInvalidEnclosingStructure(loop.funcID));
}

/// False if IE_STRATEGY names one that this loop cannot use.
bool mayRunExecutor(const ie_site &loop, bool isSolo) {
  if (settings().choice != Settings::Choice::Forced)
    return true;
  switch (settings().forced) {
  case Strategy::Buffer:
    return loop.targets;
  case Strategy::Owner:
  case Strategy::Private:
  case Strategy::Binning:
    return loop.targets && !isSolo;
  case Strategy::Balance:
    return loop.sources && loop.traits & IE_REMAPPABLE;
  case Strategy::Prefetch:
    return loop.sources;
  case Strategy::Replica:
  case Strategy::Stream:
    return loop.traits & IE_COPIES;
  default:
    return false;
  }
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
bool canOrder(Site &site, const ie_site &loop, ie_team team, bool isSolo) {
  if (!settings().deterministic || !loop.targets)
    return false;
  if (site.isAbandoned) {
    nameAsUnordered(site, "the process was forked while the loop ran");
    return false;
  }
  const char *cause =
      isSolo           ? "the loop has 'nowait'"
      : team.level > 1 ? "the loop runs in a nested team"
      : !(loop.traits & IE_ORDERABLE)
          ? "its schedule or its clauses tie the threads together"
          : nullptr;
  if (cause && (team.threads > 1 || team.level > 1))
    nameAsUnordered(site, cause);
  return !isSolo && team.level <= 1 && (!cause || team.threads == 1);
}

/// Chooses the branch, for a team or with `IsSolo` for one thread.
void decide(ie_run &run, Site &site, Driver &driver, const ie_site &loop,
            int valid, ie_pattern pattern, ie_team team) {
  const bool isSolo = run.duties & IsSolo;
  const bool repeats = driver.hasRun.load(std::memory_order_relaxed);
  if (!repeats)
    driver.hasRun = true;
  const bool isValid = isValidPath(loop, valid & 1, repeats, team);
  const bool avoidsOriginal = valid & IE_AVOID_ORIGINAL && team.level <= 1;
  const bool mayBecomeValid = !repeats && loop.traits & IE_PROMOTABLE;
  const Request request = {
      &loop,  pattern,        isSolo ? 1U : unsigned(team.threads),
      isSolo, avoidsOriginal, !isValid && !avoidsOriginal};
  run.duties |= isValid ? IsValid : 0;

  if (canOrder(site, loop, team, isSolo)) {
    waitUntil([&] { return driver.tryLock(); });
    run.duties |= Drives;
    run.copy = driver.beginOrdered(site, request);
    if (!run.copy)
      nameAsUnordered(site, "there is no memory");
  } else if (!mayRunExecutor(loop, isSolo)) {
    run.duties |= IsForced;
  } else if ((isValid || avoidsOriginal || mayBecomeValid) &&
             team.threads > 0 && !driver.skips(pattern.trips) &&
             driver.tryLock()) {
    run.duties |= Drives;
    run.copy = driver.begin(site, request);
  }
  if (run.duties & Drives)
    run.driver = &driver;
}

Site *start(ie_run &run, const ie_site &loop, int thread) {
  Site *site = siteOf(loop);
  // Without a site there is nowhere to note each loop, so only the first is
  // named.
  static std::atomic<bool> hasWarned;
  if (!site && loop.targets && settings().deterministic &&
      !hasWarned.exchange(true))
    warnOfUnordered(loop.file, loop.line, "there is no memory");
  run = {site, nullptr, 0,
         site && thread == 0 && settings().statistics ? Counts : 0, 0};
  return site;
}

/// The last step before either branch.
int enter(ie_run &run, bool scatters, bool isExclusive) {
  if (scatters && !isExclusive) {
    gate::share();
    run.duties |= Unshares;
  }
  if (run.duties & (Drives | Counts | Leads))
    run.started = now();
  return run.copy;
}

} // namespace

int ie_decide(ie_run *run, const ie_site *loop, int valid, ie_pattern pattern,
              ie_team team) {
  if (Site *site = start(*run, *loop, 0))
    decide(*run, *site, site->driver, *loop, valid, pattern, team);
  return enter(*run, loop->targets, run->copy);
}

int ie_decideSolo(ie_run *run, const ie_site *loop, int valid,
                  ie_pattern pattern, ie_team team) {
  Site *site = start(*run, *loop, team.thread);
  run->duties |= IsSolo;
  if (Driver *driver = site ? site->soloDriver(unsigned(team.thread)) : nullptr)
    decide(*run, *site, *driver, *loop, valid, pattern, team);
  return enter(*run, loop->targets, false);
}

int ie_mustMeet(ie_run *run, const ie_site *loop, int valid, ie_pattern pattern,
                ie_team team) {
  Site *site = start(*run, *loop, team.thread);
  if (!site)
    return enter(*run, true, false);
  const bool mayRun = mayRunExecutor(*loop, false) || settings().deterministic;
  if (mayRun && site->meeting.enter(pattern.trips)) {
    run->duties = loop->traits & IE_NOWAIT ? IE_DUTY_BARRIER : 0;
    return 1;
  }
  if (run->duties & Counts) {
    const bool repeats = site->driver.hasRun.exchange(true);
    run->duties |=
        (isValidPath(*loop, valid & 1, repeats, team) ? IsValid : 0) |
        (mayRun ? 0 : IsForced);
  }
  return enter(*run, true, false);
}

void ie_decideForTeam(ie_run *run, const ie_site *loop, int valid,
                      ie_pattern pattern, ie_team team) {
  Site &site = *static_cast<Site *>(run->site);
  run->duties |= Leads | (settings().statistics ? Counts : 0);
  decide(*run, site, site.driver, *loop, valid, pattern, team);
  const bool stopsMeeting =
      !run->copy && site.briefOriginals >= briefOriginalsToStopMeeting &&
      settings().choice == Settings::Choice::Auto && !settings().deterministic;
  site.meeting.leave(unsigned(team.threads), pattern.trips, stopsMeeting);
  if (stopsMeeting)
    site.briefOriginals = 0;
}

int ie_follow(ie_run *run, void *driver, int copy) {
  run->driver = driver;
  run->copy = copy;
  run->duties |= copy ? IE_DUTY_BARRIER : 0;
  return enter(*run, true, copy);
}

void ie_record(ie_run *run) {
  if (run->duties & Unshares)
    gate::unshare();
  if (!(run->duties & (Drives | Counts | Leads)))
    return;
  Site &site = *static_cast<Site *>(run->site);
  const double seconds = now() - run->started;
  Summary summary;
  if (run->duties & IsForced)
    summary.motive = Motive::Forced;
  if (run->duties & Drives) {
    Driver &driver = *static_cast<Driver *>(run->driver);
    summary = driver.end(seconds);
    driver.unlock();
    if (settings().statistics)
      site.counters.addWork(summary);
  }
  if (run->duties & Leads)
    site.briefOriginals =
        !run->copy && seconds < briefForMeeting ? site.briefOriginals + 1 : 0;
  if (run->duties & Counts)
    site.counters.addExecution(summary, run->duties & IsValid, seconds);
}

ie_lane *ie_takeLane(const ie_run *run, int thread, int threads) {
  if (!run->copy)
    return nullptr;
  Driver &driver = *static_cast<Driver *>(run->driver);
  return run->duties & IsSolo
             ? &driver.openLane(0, 1)
             : &driver.openLane(unsigned(thread), unsigned(threads));
}

int ie_finishLane(ie_lane *lane) { return lane->driver->finishLane(*lane); }

void ie_mergeLane(ie_lane *lane) { lane->scatterer->merge(); }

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

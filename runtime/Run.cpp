#include "Run.h"
#include "Company.h"
#include "Gate.h"
#include "flags/Mode.h"
#include "host/Own.h"
#include <cstdio>

namespace ie {
namespace {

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

} // namespace

bool isAutomatic() {
  return settings().choice == Settings::Choice::Auto &&
         !settings().deterministic;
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
         (hasOuterLoop &&
          !own::ie_hasInvalidEnclosingStructure(loop.ie_funcID));
}

bool mayRunExecutor(const ie_site &loop, bool isSolo) {
  return settings().choice != Settings::Choice::Forced ||
         rowOf(settings().forced).applies(loop, isSolo);
}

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
      loop.ie_traits & IE_INDEPENDENT && !(valid & IE_KEEP_ORDER) &&
          team.ie_threads > (loop.ie_traits & IE_NEEDS_TEAM ? 1 : 0),
      run.ie_duties & IE_DUTY_REVIEW || !(isTried || avoidsOriginal),
      run.ie_duties & IsTeam
          ? site.meeting.secondsBefore(loop.ie_traits & IE_DYNAMIC)
          : 0};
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
  } else if (site.isExcluded || !mayRunExecutor(loop, isSolo) ||
             valid & IE_KEEP_ORIGINAL) {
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

int enter(ie_run &run, bool scatters, bool isExclusive) {
  if (scatters && !isExclusive) {
    gate::share();
    run.ie_duties |= Unshares;
  }
  if (run.ie_duties & (Drives | Counts) && !(run.ie_duties & Leads))
    run.ie_started = now();
  return run.copy;
}

void noteUndecided(ie_run &run, Site &site, const ie_site &loop, int valid,
                   ie_team team) {
  if (isValidPath(loop, valid & 1, site.driver.hasRun.exchange(true), team))
    run.ie_duties |= IsValid;
}

} // namespace ie

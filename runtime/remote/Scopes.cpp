// The C functions of remote loops.

#include "Run.h"
#include "Settings.h"
#include "host/Host.h"
#include "remote/Lane.h"

using namespace ie;

namespace {

/// After an execution this short that is in debt, so many get no lane.
constexpr double shortSeconds = 20e-6;
constexpr unsigned restingExecutions = 64;

bool isChosen(const ie_site &loop, const Site &site) {
  if (site.isExcluded || !sharesVariables())
    return false;
  if (settings().choice != Settings::Choice::Forced)
    return true;
  const Row &row = rowOf(settings().forced);
  if (loop.ie_targets)
    return row.traits & Row::Combines;
  return row.traits & Row::Caches ||
         (row.alias &&
          !std::strcmp(row.alias, rowOf(firstWith(Row::Replicates)).name));
}

/// Skipping one of a count that threads share, or two, does no harm.
bool rests(Site &site) {
  const unsigned left = site.remoteRest.load(std::memory_order_relaxed);
  if (left)
    site.remoteRest.store(left - 1, std::memory_order_relaxed);
  return left;
}

ie_port *join(ie_scope &scope, unsigned member, unsigned teamSize) {
  remote::Lane *const lane =
      remote::Lane::claim(*static_cast<Site *>(scope.ie_siteRecord), member);
  if (!lane)
    return nullptr;
  lane->open(scope.ie_traits, scope.ie_isValid, teamSize);
  lane->nextInScope = static_cast<remote::Lane *>(
      __atomic_exchange_n(&scope.ie_lanes, lane, __ATOMIC_ACQ_REL));
  // Even a paused port costs a fast call a few percent.
  return lane->ie_isPaused ? nullptr : lane;
}

remote::Lane &laneOf(ie_port *port) {
  return *static_cast<remote::Lane *>(port);
}

} // namespace

void own::ie_openScope(ie_scope *scope, const ie_site *loop, int valid,
                       int counts) {
  Site *const site = siteOf(*loop);
  if (!site || rests(*site) ||
      (!isChosen(*loop, *site) && !settings().statistics))
    return;
  const bool repeats = site->driver.hasRun.load(std::memory_order_relaxed);
  if (!repeats)
    site->driver.hasRun = true;
  *scope = {site,
            nullptr,
            now(),
            loop->ie_traits,
            isValidPath(*loop, valid, repeats, {0, 1, 0}),
            isChosen(*loop, *site),
            counts};
  if (scope->ie_isChosen && !(loop->ie_traits & IE_JOINED))
    ie_openPort = join(*scope, 0, 0);
}

ie_port *own::ie_joinScope(ie_scope *scope, int member, int threads) {
  return scope->ie_isChosen ? join(*scope, unsigned(member), unsigned(threads))
                            : nullptr;
}

void own::ie_closeScope(ie_scope *scope) {
  auto *const site = static_cast<Site *>(scope->ie_siteRecord);
  ie_openPort = nullptr;
  Summary summary;
  summary.motive = Motive::Forced;
  for (auto *lane = static_cast<remote::Lane *>(scope->ie_lanes); lane;)
    std::exchange(lane, lane->nextInScope)->close(summary);
  const double seconds = now() - scope->ie_started;
  if (settings().statistics) {
    site->counters.addWork(summary);
    if (scope->ie_counts)
      site->counters.addExecution(summary, scope->ie_isValid, seconds);
    else
      site->counters.savedNanoseconds += int64_t(*summary.savedSeconds * 1e9);
  } else if (summary.motive == Motive::TooDear && seconds < shortSeconds) {
    site->remoteRest = restingExecutions;
    site->remoteLedger.enter(restingExecutions * seconds, 0);
    processLedger.enter(restingExecutions * seconds, 0);
  }
}

int own::ie_serve(ie_port *port, const ie_access *access, void *data) {
  return laneOf(port).serve(*access, static_cast<char *>(data));
}

void own::ie_called(ie_port *port, int succeeded, int isComplete) {
  laneOf(port).called(succeeded, isComplete);
}

int own::ie_serveFlush(ie_port *port, ie_u64 handle, int peer, int isLocal) {
  return laneOf(port).serveFlush(handle, peer, isLocal);
}

void own::ie_flushed(ie_port *port, int succeeded) {
  laneOf(port).flushed(succeeded);
}

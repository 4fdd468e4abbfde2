#include "remote/Meter.h"
#include "Settings.h"
#include <numeric>

namespace ie::remote {
namespace {

/// What is too short to time: an inline lookup, and entering the runtime.
constexpr double lookUpSeconds = 2e-9, visitSeconds = 8e-9;
constexpr double openingSeconds = 150e-9;
/// Once in a process, for a pattern that reuses its pages or crosses a network.
constexpr double loanSeconds = 12e-3;
/// Copies and held updates expire, so that a loop which polls in a way that the
/// rewriter did not see still ends. Renewing them costs at most 1%.
constexpr double shortestLease = 0.05, leasePerSpent = 100;
/// After this much of an execution, a lane in debt waits for the next.
constexpr double longestWait = 0.2;
constexpr unsigned visitsPerTiming = 16;

/// Reading the clock twice.
double clockSeconds() {
  static std::atomic<float> least{1};
  for (int tries = least == 1 ? 8 : 0; tries--;) {
    const double began = now();
    least = std::min(least.load(), float(now() - began));
  }
  return least;
}

} // namespace

void Cost::add(double timing) {
  constexpr double share = 0.002;
  timings[count++ % kept] = float(std::max(timing, 0.0));
  seconds = *std::min_element(timings, timings + std::min(count, kept));
  if (count % burst == 0)
    nextBurst =
        now() + std::accumulate(timings, timings + kept, 0.0) / (2 * share);
}

void Meter::open(Site &ownSite, ie_port &ownPort) {
  site = &ownSite;
  port = &ownPort;
  isEager = settings().choice != Settings::Choice::Auto;
  openedAt = settledAt = leaseFrom = now();
  savedInAll = spentOnLease = hitWorthSum = samples = 0;
  callSeconds = 0;
  calls = timedCalls = 0;
  saved = -openingSeconds;
  visits = uncountedHits = 0;
  port->ie_countdown = interval = 16;
  if (isInDebt() && balance() >= needed)
    needed = 0;
}

double Meter::close() {
  countHits();
  if (samples)
    hitWorth = hitWorthSum / samples;
  saved += double(std::exchange(uncountedHits, 0)) * hitWorth;
  settle(now());
  return savedInAll;
}

double Meter::balance() const {
  return std::min(site->remoteLedger.balance(), processLedger.balance()) +
         saved + loan;
}

void Meter::countHits() {
  const long seen = interval - std::max(port->ie_countdown, 0L);
  accesses += uint64_t(seen);
  if (!port->ie_isPaused) {
    uncountedHits += std::max(seen - visits, 0L);
    saved -= double(seen) * lookUpSeconds;
  }
  interval = port->ie_countdown;
  visits = 0;
}

void Meter::settle(double time) {
  site->remoteLedger.enter(time - settledAt, saved);
  processLedger.enter(time - settledAt, saved);
  savedInAll += std::exchange(saved, 0);
  settledAt = time;
}

void Meter::arrive() {
  ++visits;
  arrivedAt = ++allVisits % visitsPerTiming ? 0 : now();
}

void Meter::leave(double worth, double worthOfHit) {
  // A visit is as slow as a call that crosses no network.
  saved += (worth < Cost::slowSeconds ? 0 : worth) - visitSeconds;
  // A longer visit was interrupted, which the original would have been too.
  if (arrivedAt)
    spend(visitsPerTiming * std::min(now() - arrivedAt - clockSeconds(), 3e-7));
  if (!std::exchange(isSample, false))
    return;
  if (worthOfHit >= 0)
    hitWorth = worthOfHit;
  hitWorthSum += hitWorth;
  ++samples;
  saved += double(std::exchange(uncountedHits, 0)) * hitWorth;
}

Meter::Advice Meter::review(bool mayBorrow) {
  countHits();
  isSample = true;
  const double time = reviewedAt = now();
  if (time - settledAt > 50e-6)
    settle(time);
  // Intervals vary, or samples could fall on one peer of several in turn.
  const long longest = port->ie_isPaused ? 4096 : 2048;
  port->ie_countdown = interval =
      closeLooks && closeLooks-- ? 1
      : erratic::isOn            ? long(erratic::factor())
                                 : std::min(16 + long(samples) * 32, longest) +
                            long(accesses * 0x9e3779b97f4a7c15 >> 60);
  if (port->ie_isPaused) {
    if (balance() < needed)
      return time - openedAt < longestWait ? Advice::GoOn : Advice::Leave;
    needed = 0;
    leaseFrom = time;
    return Advice::Resume;
  }
  static std::atomic<bool> isLent;
  if (!isEager && balance() < 0 && mayBorrow && !isLent.exchange(true))
    loan = loanSeconds;
  if (!isEager && balance() < 0) {
    lastNeeded = needed = std::max(2 * lastNeeded, Ledger::openingSeconds);
    return Advice::Pause;
  }
  if (time - leaseFrom < std::max(shortestLease, leasePerSpent * spentOnLease))
    return Advice::GoOn;
  leaseFrom = time;
  spentOnLease = 0;
  return Advice::Renew;
}

void Meter::pause() {
  countHits();
  timedCalls = 0;
  port->ie_isPaused = true;
}

bool Meter::wantsTiming(const Cost &cost) {
  const bool startsBurst = isSample && settledAt > cost.nextBurst;
  isWanted =
      !isEager && (cost.count % Cost::burst || !cost.count || startsBurst);
  if (isWanted && isSample && cost.count % Cost::burst == 0) {
    closeLooks = 4 * Cost::burst;
    countHits();
    port->ie_countdown = interval = 1;
  }
  return isWanted;
}

bool Meter::startCall(const Cost &cost, bool isAccess) {
  calls += isAccess;
  const bool isTimed =
      timedCalls || (isAccess && (std::exchange(isWanted, false) ||
                                  cost.count < Cost::burst));
  timedCalls += isTimed && isAccess;
  callBegan = isTimed ? now() : 0;
  return isTimed;
}

void Meter::endCall(Cost &cost, bool isComplete) {
  if (!timedCalls)
    return;
  callSeconds += now() - callBegan - clockSeconds();
  spend(2 * clockSeconds());
  if (!isComplete)
    return;
  cost.add(std::exchange(callSeconds, 0) / std::exchange(timedCalls, 0));
  crossesNetwork |=
      cost.count >= Cost::burst && cost.seconds >= Cost::slowSeconds;
}

} // namespace ie::remote

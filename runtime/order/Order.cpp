#include "order/Order.h"
#include "Plans.h"
#include "gather/Source.h"

namespace ie {
namespace {

/// Positions, and the places of their rows, have 32 bits.
constexpr long mostTrips = 1L << 30;
constexpr uint64_t fewestExecutions = 6, firstRest = 128;
/// Of an execution: the least that a survey or a trace is staked with.
/// A loop that earns anyway soon has the last, which seldom runs out.
constexpr double surveyShare = 0.005, traceShare = 0.05, safeTraceShare = 0.75;
/// Of the rival's time. One timing below the first wins a trial, and three must
/// be below the second.
constexpr double clearWin = 0.75, margin = 0.95;
constexpr unsigned trialLength = 3;
/// Less is noise, and not drift.
constexpr double driftFrom = 1.25;

/// Two loops may start at different elements of one row.
bool haveArrayInCommon(const Prospect &a, const Prospect &b) {
  for (const uintptr_t left : a.ownArrays)
    for (const uintptr_t right : b.ownArrays)
      if (left && left - right + cacheLine < 2 * cacheLine)
        return true;
  return false;
}

bool isForced() { return hasTrait(settings().forced, Row::Permutes); }

} // namespace

/// Where the loop only gathers, `reorder` runs the body as written.
extern const GatherRow rowOfReorder = {
    {"reorder",
     [](const ie_site &loop, bool) -> bool {
       return loop.ie_traits & IE_INDEPENDENT;
     },
     Row::Permutes},
    [](const GatherSurvey &) { return Promise::None; },
    /*followsTape=*/false};

Course Order::next(const Request &request, const Policy &policy,
                   const Budget &budget) const {
  const long trips = request.pattern.ie_trips;
  if (!(request.loop->ie_traits & IE_GUIDED) || !trips || trips > mostTrips ||
      settings().deterministic ||
      (settings().choice != Settings::Choice::Auto && !isForced()))
    return {};
  if (isForced())
    return {request.mayPermute && stage == Stage::Unknown && !rest,
            stage == Stage::Surveyed || stage == Stage::Stale, hasRoute()};

  const bool scatters = request.loop->ie_targets;
  const double original = policy.originalSeconds();
  const bool hasTime = budget.executionsLeft >= fewestExecutions;
  if (stage == Stage::Unknown)
    // A scatter is surveyed on the side, when it is inspected.
    return {!rest && hasTime &&
            (scatters ||
             (request.mayPermute && original > Policy::briefestToSlice &&
              budget.stake >= surveyShare * original))};
  const bool isDue = stage == Stage::Stale ||
                     (stage == Stage::Surveyed &&
                      (!isLongShot() || isWorthTrying(policy, budget)));
  const double price =
      Router::price(prospect, trips, request.threads) +
      (policy.earns() ? safeTraceShare : traceShare) * original;
  return {false,
          isDue && hasTime && original > 0 &&
              budget.stake >= std::max(price, leastStake),
          hasRoute()};
}

/// A long shot must beat an executor that was timed. Losing costs about two
/// executions as written, which must be a small part of the loop's life.
bool Order::isWorthTrying(const Policy &policy, const Budget &budget) const {
  constexpr double executionsLost = 2, share = 0.08;
  const double seconds =
      policy.restLeft() ? policy.originalSeconds() : policy.bestSeconds();
  const uint64_t life =
      budget.executionsLeft == UINT64_MAX ? executions : budget.executionsLeft;
  return erratic::isOn || share * double(life) * seconds >
                              executionsLost * policy.originalSeconds();
}

void Order::noteRival(const Policy &policy) {
  rivalSeconds = policy.originalSeconds();
  if (policy.bestSeconds() > 0)
    rivalSeconds = std::min(rivalSeconds, policy.bestSeconds());
}

bool Order::savesUp(const Policy &policy, const Budget &budget) const {
  // An exact count has brought forward all that there is to come.
  constexpr double mostExecutionsStaked = 3;
  return stage == Stage::Surveyed && budget.borrowedShare == 0 &&
         leastStake < mostExecutionsStaked * policy.originalSeconds();
}

bool Order::wantsLoan(long trips, const Budget &budget) const {
  return stage == Stage::Surveyed && prospect.method == Method::Sort &&
         !isLongShot() && !hasBorrowed &&
         budget.executionsLeft >= fewestExecutions &&
         budget.stake >= 2 * secondsToTouch(size_t(trips) * sizeof(uint32_t));
}

bool Order::borrow(const Order &lender, long trips, const Policy &policy) {
  const size_t bytes = size_t(trips) * sizeof(uint32_t);
  if (!lender.hasRoute() || !lender.isPermuted() ||
      !haveArrayInCommon(prospect, lender.prospect) ||
      !route.iterations.reserve(bytes))
    return false;
  std::memcpy(route.iterations.data(), lender.route.iterations.data(), bytes);
  noteRival(policy);
  startTrial();
  makingSeconds = policy.originalSeconds();
  return hasBorrowed = isBorrowed = true;
}

void Order::startTrial() {
  stage = Stage::OnTrial;
  timing.forget();
  leastStake = driftSeconds = 0;
  isBorrowed = false;
}

bool Order::prepare(const Request &request, const Policy &policy,
                    double stake) {
  if (!hasRoute())
    noteRival(policy);
  leastStake = 2 * stake;
  isTraceVoid = false;
  if (router.prepare(prospect, request.pattern.ie_trips, request.threads))
    return true;
  router.release();
  giveUp();
  return false;
}

bool Order::record(Course course, const Passage &passage) {
  const bool hadRoute = hasRoute();
  if (course.surveys) {
    hasSurveyor = false;
    stage = passage.hasSurveyed ? Stage::Surveyed : stage;
    if (passage.hasSurveyed && prospect.method == Method::None)
      giveUp();
  } else if (course.traces) {
    makingSeconds = passage.seconds;
    afterTrace(passage.neededStake);
    router.release();
    return hadRoute || hasRoute();
  } else if (passage.hasGivenUp) {
    giveUp();
  } else if (passage.isSteady) {
    afterFollowing(passage.seconds);
  } else if (!timing.size()) {
    makingSeconds += passage.seconds;
  }
  return hadRoute != hasRoute();
}

void Order::afterTrace(double neededStake) {
  if (router.isFinished()) {
    startTrial();
  } else if (router.isNeedless() || (neededStake == 0 && ++strikes > 2) ||
             isForced()) {
    prospect.mayFetch = false;
    giveUp();
  } else {
    // It waits for a larger stake.
    constexpr double spare = 1.25;
    leastStake = neededStake > 0 ? spare * neededStake : leastStake;
    route.release();
    stage = Stage::Surveyed;
  }
}

void Order::afterFollowing(double seconds) {
  timing.add(seconds);
  const double ratio = isForced() ? 0 : timing.seconds() / rivalSeconds;
  if (timing.size() <= trialLength)
    freshSeconds = timing.seconds();
  if (stage == Stage::OnTrial) {
    if (ratio < (timing.size() < trialLength ? clearWin : margin)) {
      stage = Stage::Chosen;
      strikes = 0;
    } else if (timing.size() >= trialLength ||
               (timing.size() > 1 && ratio > 1 / clearWin)) {
      giveUp();
    }
    return;
  }
  // A new route is due once the old one has lost what that would cost.
  const double lost = std::min(seconds, timing.seconds()) - freshSeconds;
  driftSeconds =
      timing.seconds() > driftFrom * freshSeconds ? driftSeconds + lost : 0;
  if (ratio > 1 && stage == Stage::Stale)
    giveUp();
  else if (ratio > 1 || driftSeconds > makingSeconds - 2 * freshSeconds)
    stage = driftSeconds > 0 || ratio > 1 ? Stage::Stale : stage;
}

void Order::giveUp() {
  route.release();
  if (std::exchange(isBorrowed, false) ||
      (std::exchange(prospect.method, Method::Fetch) != Method::Fetch &&
       prospect.mayFetch && !isForced())) {
    stage = Stage::Surveyed;
    return;
  }
  stage = Stage::Unknown;
  constexpr uint8_t mostStrikes = 8;
  strikes = std::min<uint8_t>(strikes + 1, mostStrikes);
  rest = erratic::isOn ? 1 : firstRest << 2 * (strikes - 1);
}

} // namespace ie

// Driver: deciding on an execution, and accounting for it.

#include "Company.h"
#include "Gate.h"
#include "Site.h"

namespace ie {
namespace {

/// What the calls and clocks of one timed execution cost, unseen by the clock.
constexpr double untimedSeconds = 100e-9;
/// One execution is timed in so long, while the loop learns, and while it
/// rests.
constexpr double learningInterval = 100e-6, restingInterval = 1e-3;
constexpr double mostSkips = 4096, fewestRestingSkips = 16;

} // namespace

Policy &Driver::mainPolicyOf(Plan &each) const {
  return site->targets ? each.scatter : each.gather;
}

void Driver::enter(double seconds, double saved) {
  const bool isYoung = site->targets && age <= Ledger::youthExecutions;
  ledger.enter(seconds, saved, isYoung);
  // The threads of a team spend their time side by side.
  const double weight = 1.0 / std::max(request.soloTeam, 1U);
  processLedger.enter(weight * seconds, weight * saved, isYoung);
}

void Driver::countOuterLoop() {
  const OuterCount count = outerCountOf(request.loop->ie_funcID);
  if (count.entry != outer.entry) {
    outlivesOuter |= outer.entry != 0;
    executionsInOuter = 0;
  }
  outer = count;
  ++executionsInOuter;
}

Budget Driver::budget() const {
  const double original = mainPolicy().originalSeconds();
  Budget budget = {std::min(ledger.balance(), processLedger.balance())};
  if (outer.entry && executionsInOuter <= outer.trips) {
    const uint64_t left = outer.trips - executionsInOuter + 1;
    if (!outlivesOuter)
      budget.executionsLeft = left;
    if (outer.isExact)
      budget.borrowedShare = std::min(
          Ledger::share * double(left - 1),
          executionsInOuter > 2 ? Ledger::mostAdvance : Ledger::firstAdvance);
  }
  if (site->targets && budget.stake + budget.borrowedShare * original >= 0)
    budget.borrowedShare += Ledger::overdraft;
  budget.stake += budget.borrowedShare * original - request.meetingSeconds;
  return erratic::isOn ? Budget{erratic::stake(original)} : budget;
}

/// Gives the gate back, and fails, if company could tell an executor from the
/// original.
bool Driver::keepGate(bool inspects, bool orders) {
  // A loop that release 0.1 compiled knows no company, and relies on the gate.
  const bool mindsCompany = request.givesOperands || gate::isBypassed();
  execution.hasCompany = mindsCompany && company::exists(inspects);
  execution.isExclusive = !execution.hasCompany ||
                          !(!request.givesOperands ||
                            execution.traits & (IE_FENCED | IE_LOCKED_READS) ||
                            (orders && !(execution.traits & IE_REPLAYABLE)));
  if (!execution.isExclusive)
    gate::unexclude();
  return execution.isExclusive;
}

void Driver::prepare(Site &newSite, const Request &newRequest) {
  site = &newSite;
  request = newRequest;
  plan = nullptr;
  execution = {{}, {}, request.loop->ie_traits, request.pattern.ie_trips};
  execution.givesOperands = request.givesOperands;
}

void Driver::borrowOrder() {
  const long trips = execution.trips;
  chargeTo(site->account);
  for (Site *other = firstSite(); other && !plan->order.hasRoute();
       other = other->next) {
    if (!other->driver.tryLock())
      continue;
    other->driver.plans.all([&](const Plan &each) {
      return each.trips != trips ||
             !plan->order.borrow(each.order, trips, mainPolicy());
    });
    other->driver.unlock();
  }
  if (plan->order.hasRoute() && site->targets)
    plan->scatter.forgetExecutors();
}

Driver::Choice Driver::choose(const Budget &allowed) {
  if (!request.onlyObserves && plan->order.wantsLoan(execution.trips, allowed))
    borrowOrder();
  Choice choice = {{}, {}, plan->order.next(request, mainPolicy(), allowed)};
  auto &[scatter, gather, course] = choice;
  const bool isForcedAway = familyOf(settings().forced) == Family::Scatter ||
                            hasTrait(settings().forced, Row::Permutes);
  if (!site->targets) {
    if (course.isGuided())
      gather = {course.follows && !course.traces ? Step::Execute
                                                 : Step::Inspect,
                firstWith(Row::Permutes)};
    else if (!isForcedAway && !plan->order.savesUp(mainPolicy(), allowed))
      gather = plan->gather.next(allowed);
    return choice;
  }
  scatter =
      course.traces ? plan->scatter.nextToTrace() : plan->scatter.next(allowed);
  course.surveys &= scatter.step == Step::Inspect;
  course.follows &= scatter.step != Step::Original;
  // A slice would time its iterations out of order.
  scatter.timesOriginal &= !course.follows;
  mayGather = site->sources && plan->scatter.isSettled() && !isForcedAway &&
              !course.isGuided();
  if (mayGather && scatter.step != Step::Original)
    gather = plan->gather.next(allowed);
  return choice;
}

bool Driver::startExecutor(Choice choice, const Budget &allowed) {
  const auto [scatter, gather, course] = choice;
  const bool gathers = gather.step != Step::Original;
  if (!plan->fit(request, gathers) ||
      !(crew = Crew::borrow(request.soloThread, request.threads, site->targets,
                            gathers ? site->sources : 0)))
    return false;
  chargeTo(site->account);
  if (course.traces &&
      !plan->order.prepare(request, mainPolicy(), allowed.stake))
    return false;
  if (site->targets && !request.soloThread) {
    if (!gate::tryExclude() || !keepGate(scatter.step == Step::Inspect, false))
      return false;
    resetClaims(request.threads);
  }
  execution.scatter = scatter;
  execution.gather = gather;
  execution.course = course;
  execution.mayPermute = request.mayPermute;
  execution.isPermuted = course.follows && plan->order.isPermuted();
  execution.isCyclic = plan->isCyclic;
  execution.dropsScratch =
      std::exchange(plan->lastScatter, scatter.strategy) != scatter.strategy;
  if (gather.step == Step::Inspect && !course.isGuided() &&
      std::exchange(plan->growth.strategy, gather.strategy) !=
          gather.strategy) {
    plan->growth = {gather.strategy};
    for (Coverage &coverage : plan->coverages)
      coverage = {coverage.profile};
    for (SourcePlan &source : plan->sources)
      source.releaseAllBut(Strategy::Original);
  }
  return true;
}

int Driver::begin(Site &newSite, const Request &newRequest) {
  const double began = now();
  prepare(newSite, newRequest);
  isObserving = true;
  if (!(plan = plans.find(request)))
    return 0;
  ++plan->uses;
  previousUse = std::exchange(plan->lastUsed, began);
  Policy &main = mainPolicy();
  skipped -=
      std::min(skipped, skipsLeft.exchange(0, std::memory_order_relaxed));
  main.skip(skipped);
  plan->order.countExecutions(skipped + 1);
  age += skipped + 1;
  executionsInOuter += skipped;
  countOuterLoop();

  const Budget allowed = budget();
  const Choice choice = choose(allowed);
  const Decision scatter = choice.scatter, gather = choice.gather;
  const bool executes =
      !request.onlyObserves &&
      (scatter.step != Step::Original || gather.step != Step::Original);
  isObserving =
      request.onlyObserves || (executes && !startExecutor(choice, allowed));
  const int copy = !executes || isObserving                         ? 0
                   : site->targets && gather.step != Step::Original ? 2
                                                                    : 1;
  decidingSeconds = now() - began + untimedSeconds;
  if (!copy)
    return 0;

  execution.isPaced = copy == 1 && isSliced(*request.loop) &&
                      !request.avoidsOriginal &&
                      settings().choice == Settings::Choice::Auto;
  execution.originalSeconds = main.originalSeconds();
  execution.stake = allowed.stake - decidingSeconds;
  execution.stakedShare = allowed.borrowedShare;
  if (site->targets) {
    // A winner runs even in debt; no executor may lose much more than it
    // replaces.
    constexpr double interruptionSeconds = 1e-3;
    const double original = execution.originalSeconds;
    if (original > 0)
      execution.stake =
          std::clamp(execution.stake, Ledger::overdraft * original,
                     2 * (original + main.setupSecondsOf(scatter.strategy)) +
                         interruptionSeconds);
    execution.scatter.timesOriginal &= execution.isPaced;
    crew->team.reset(execution, plan->iterations);
  }
  reserved = execution.isPaced && !request.soloThread
                 ? std::max(execution.stake, 0.0)
                 : 0;
  processLedger.add(-reserved);
  return copy;
}

int Driver::beginOrdered(Site &newSite, const Request &newRequest) {
  prepare(newSite, newRequest);
  if (!(crew = Crew::borrow({}, request.threads, site->targets, 0)))
    return 0;
  // Those inside the gate may be waiting for this thread.
  constexpr double patientSeconds = 2;
  const double deadline = now() + (site->isNamedUnordered ? 0 : patientSeconds);
  bool hasGate = false;
  waitUntil([&] { return (hasGate = gate::tryExclude()) || now() > deadline; });
  if (!hasGate || !keepGate(false, true))
    return 0;
  execution.scatter = {Step::Execute, firstWith(Row::KeepsOrder)};
  crew->team.reset(execution, 0);
  return 1;
}

Summary Driver::end(double seconds, bool isSpoiled) {
  if (execution.isExclusive && !crew->team.hasOpenedGate)
    gate::unexclude();
  const bool hasExecuted = execution.scatter.step != Step::Original ||
                           execution.gather.step != Step::Original;
  Summary summary = {Step::Original, Strategy::Original, Motive::OutOfMemory};
  if (hasTrait(execution.scatter.strategy, Row::KeepsOrder))
    summary = {
        Step::Execute, execution.scatter.strategy, Motive::Deterministic, 0, 0,
        std::nullopt};

  if (plan) {
    Policy &main = mainPolicy();
    double saved = 0, overhead = decidingSeconds;
    if (hasExecuted) {
      processLedger.add(reserved);
      const double ended = now();
      // A winner pays for deciding out of what it wins.
      saved = recordExecution(seconds + std::exchange(overhead, 0), summary);
      overhead = now() - ended;
    } else if (isSpoiled) {
      main.skip(1);
    } else if (isObserving) {
      main.observeOriginal(seconds);
    } else {
      Outcome outcome;
      outcome.seconds = seconds;
      main.record({}, outcome, budget());
    }
    saved += main.takeRevision() - overhead;
    enter(seconds +
              std::exchange(skipped, 0) * std::min(skippedSeconds, seconds),
          saved);
    summary.savedSeconds = !hasExecuted || main.originalSeconds() > 0
                               ? std::optional(saved)
                               : std::nullopt;
    summary.choice =
        site->targets && plan->gather.choice() != Strategy::Original
            ? plan->gather.choice()
            : main.choice();
    summary.motive = main.motive();
    if (site->targets && main.restLeft() && plan->order.hasRoute())
      plan->order.giveUp();
    if (plan->order.hasRoute()) {
      summary.choice = firstWith(plan->order.isPermuted() ? Row::Permutes
                                                          : Row::OnlyFetches);
      summary.motive = hasTrait(settings().forced, Row::Permutes)
                           ? Motive::Forced
                           : Motive::Fastest;
    }
    if (!hasExecuted)
      planSkips(seconds);
  }
  if (isKeptByCompany())
    summary.motive = Motive::Company;
  if (crew)
    std::exchange(crew, nullptr)->giveBack();
  return summary;
}

bool Driver::isResting() const {
  return plan && plans.all([&](Plan &each) {
    return mainPolicyOf(each).restLeft() > 0 && !each.order.isBusy();
  });
}

void Driver::planSkips(double seconds) {
  const auto hasExecutor = [&](Plan &each) {
    return mainPolicyOf(each).choice() != Strategy::Original ||
           each.order.hasRoute();
  };
  if (settings().choice != Settings::Choice::Auto || erratic::isOn ||
      (!isKeptByCompany() &&
       !plans.all([&](Plan &each) { return !hasExecutor(each); })))
    return;
  seconds += untimedSeconds;
  const double skips = isResting() || isKeptByCompany()
                           ? std::max(restingInterval / seconds,
                                      std::min(double(mainPolicy().restLeft()),
                                               fewestRestingSkips))
                           : learningInterval / seconds;
  skipped = unsigned(std::min(skips, mostSkips));
  skippedSeconds = seconds;
  skippedTrips.store(execution.trips, std::memory_order_relaxed);
  skipsLeft.store(skipped, std::memory_order_relaxed);
}

ie_rest Driver::delegateSkips() {
  const unsigned skips = skipsLeft.exchange(0, std::memory_order_relaxed);
  return {skips ? 2 * uint64_t(execution.trips) + 1 : 0, skips};
}

bool Driver::wantsExecutor(double meetingSeconds) {
  request.meetingSeconds = meetingSeconds;
  const Course course =
      plan ? plan->order.next(request, mainPolicy(), budget()) : Course();
  return plan && !skipsLeft &&
         (mainPolicy().next(budget()).step != Step::Original || course.traces ||
          course.follows || (course.surveys && !site->targets));
}

} // namespace ie

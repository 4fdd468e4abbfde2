#include "Driver.h"
#include "Company.h"
#include "Gate.h"
#include "Site.h"

#include "scatter/Planner.h"

namespace ie {
namespace {

constexpr size_t plansPerDriver = 16;
/// Timing an execution shorter than this would cost a share that shows.
constexpr double briefSeconds = 50e-6;
constexpr unsigned skipsPerTiming = 256;

/// A probe's slowest thread, over the mean, above which dealing anew may pay.
constexpr double imbalance = 1.25;

bool isGather(Strategy strategy) {
  return familyOf(strategy) == Family::Gather;
}

Policy::Rules rulesFor(const Request &request, bool gathers) {
  const Settings &given = settings();
  Policy::Rules rules;
  rules.probesFirst = gathers;
  rules.mayRunOriginal = gathers || !request.avoidsOriginal;
  rules.isEager = given.choice != Settings::Choice::Auto;
  if (given.choice == Settings::Choice::Forced &&
      isGather(given.forced) == gathers)
    rules.forced = given.forced;
  return rules;
}

bool isForcedToScatterOnly() {
  return settings().choice == Settings::Choice::Forced &&
         !isGather(settings().forced);
}

} // namespace

bool Driver::createPlan(Plan &fresh, const Request &request,
                        const Plan *elder) {
  const Policy scatter(rulesFor(request, false),
                       elder ? &elder->scatter : nullptr);
  const Policy gather(rulesFor(request, true),
                      elder ? &elder->gather : nullptr);
  fresh.scatter = scatter;
  fresh.gather = gather;
  fresh.uses = 0;
  fresh.isCyclic = hasTrait(settings().forced, Row::DealsAnew);
  return fresh.targets.create(size_t(request.threads) * site->targets) &&
         fresh.sources.create(size_t(request.threads) * site->sources);
}

Plan *Driver::findPlan(const Request &request) {
  if (!plans.size() && !plans.create(plansPerDriver))
    return nullptr;
  // Where index arrays are new each time, their addresses tell nothing.
  const ie_pattern pattern =
      churn < plansPerDriver ? request.pattern : ie_pattern();
  uint64_t key =
      ie_mix(pattern.ie_key + uint64_t(pattern.ie_trips) * 0x100000001b3U,
             request.loop);
  key = (key << 17 | uint64_t(request.threads) << 1 | request.avoidsOriginal) ^
        (key >> 47 << 17);

  Plan *oldest = plans.begin();
  for (Plan &candidate : plans) {
    if (candidate.uses && candidate.key == key)
      return &candidate;
    if (candidate.lastUsed < oldest->lastUsed)
      oldest = &candidate;
  }
  if (oldest->uses && churn < plansPerDriver)
    churn = oldest->uses == 1 ? churn + 1 : 0;
  oldest->key = key;
  // Only a pattern of like size is a guide.
  const bool isAlike = plan &&
                       request.pattern.ie_trips / 2 <= execution.trips &&
                       churn < plansPerDriver;
  return createPlan(*oldest, request, isAlike ? plan : nullptr) ? oldest
                                                                : nullptr;
}

bool Driver::createLanes(unsigned threads) {
  if (lanes.size() >= threads)
    return true;
  bool isCreated = lanes.create(threads) && team.members.create(threads);
  for (unsigned thread = 0; thread < threads && isCreated; ++thread)
    isCreated = lanes[thread].sources.create(site->sources) &&
                team.members[thread].targets.create(site->targets);
  if (!isCreated)
    lanes.clear();
  return isCreated;
}

/// Gives the gate back, and fails, if company could tell an executor from the
/// original.
bool Driver::keepGate(const Request &request, bool inspects, bool orders) {
  execution.hasCompany = request.givesOperands && company::exists(inspects);
  execution.isExclusive = !execution.hasCompany ||
                          !(execution.traits & (IE_FENCED | IE_LOCKED_READS) ||
                            (orders && !(execution.traits & IE_REPLAYABLE)));
  if (!execution.isExclusive)
    gate::unexclude();
  return execution.isExclusive;
}

int Driver::begin(Site &newSite, const Request &request) {
  site = &newSite;
  plan = findPlan(request);
  execution = {{}, {}, request.loop->ie_traits, request.pattern.ie_trips};
  execution.givesOperands = request.givesOperands;
  isObserving = true;
  if (!plan)
    return 0;
  ++plan->uses;
  previousUse = std::exchange(plan->lastUsed, now());
  if (request.onlyObserves)
    return 0;

  const Decision scatter = site->targets ? plan->scatter.next() : Decision();
  const bool mayGather =
      site->sources && (!site->targets || (plan->scatter.isSettled() &&
                                           !isForcedToScatterOnly()));
  const Decision gather = mayGather ? plan->gather.next() : Decision();
  if (scatter.step == Step::Original && gather.step == Step::Original) {
    isObserving = false;
    return 0;
  }
  if (!createLanes(request.threads))
    return 0;
  if (site->targets && !request.isSolo) {
    if (!gate::tryExclude() ||
        !keepGate(request, scatter.step == Step::Inspect, false))
      return 0;
    resetClaims(request.threads);
  }
  isObserving = false;
  execution.scatter = scatter;
  execution.gather = gather;
  execution.isCyclic = plan->isCyclic;
  team.reset();
  return site->targets && gather.step != Step::Original ? 2 : 1;
}

int Driver::beginOrdered(Site &newSite, const Request &request) {
  site = &newSite;
  plan = nullptr;
  execution = {{}, {}, request.loop->ie_traits, request.pattern.ie_trips};
  execution.givesOperands = request.givesOperands;
  if (!createLanes(request.threads))
    return 0;
  // Those inside the gate may be waiting for this thread.
  constexpr double patientSeconds = 2;
  const double deadline = now() + (site->isNamedUnordered ? 0 : patientSeconds);
  bool hasGate = false;
  waitUntil([&] { return (hasGate = gate::tryExclude()) || now() > deadline; });
  if (!hasGate || !keepGate(request, false, true))
    return 0;
  execution.scatter = {Step::Execute, firstWith(Row::KeepsOrder)};
  team.reset();
  return 1;
}

ie_lane &Driver::openLane(unsigned thread, unsigned threads) {
  ie_lane &lane = lanes[thread];
  lane.driver = this;
  lane.thread = thread;
  lane.threads = threads;
  lane.scatterer = site->targets ? &team.members[thread] : nullptr;
  chargeTo(site->account);
  if (execution.isExclusive)
    gate::setInsideExclusion(true);
  if (lane.scatterer)
    lane.scatterer->open(execution, team,
                         plan ? &plan->targets[size_t(thread) * site->targets]
                              : nullptr,
                         thread, threads);
  if (execution.gather.step == Step::Probe)
    lane.probeSeconds = -now();
  return lane;
}

ie_source &Driver::openSource(ie_lane &lane, unsigned index, bool mayCopy) {
  lane.sources[index].open(execution.gather,
                           plan->sources[lane.thread * site->sources + index],
                           mayCopy);
  return lane.sources[index];
}

long Driver::chunk(const ie_lane &lane, long written) const {
  constexpr long safeChunk = 4096, chunksPerThread = 64;
  const long trips = std::max(execution.trips, 1L), threads = lane.threads;
  const bool isOrdered = hasTrait(execution.scatter.strategy, Row::KeepsOrder);
  if (!isOrdered && !(execution.traits & IE_REMAPPABLE))
    return written;
  long wanted = (trips + threads - 1) / threads;
  if (trips > mostTripsToWiden)
    wanted = safeChunk;
  else if (!isOrdered && (execution.isCyclic || execution.traits & IE_DYNAMIC))
    wanted = std::max(trips / (threads * chunksPerThread * 4), 1L);
  // The iterations of one written chunk may depend on each other.
  const long unit = std::max(written, 1L);
  return ((wanted - 1) / unit + 1) * unit;
}

bool Driver::finishLane(ie_lane &lane) {
  if (execution.gather.step == Step::Probe)
    lane.probeSeconds += now();
  if (execution.gather.step != Step::Original)
    for (Source &source : lane.sources)
      source.finish();
  if (execution.isExclusive)
    gate::setInsideExclusion(false);
  return lane.scatterer && lane.scatterer->finish();
}

bool Driver::isImbalanced() const {
  double slowest = 0, sum = 0;
  for (unsigned thread = 0; thread < lanes[0].threads; ++thread) {
    slowest = std::max(slowest, lanes[thread].probeSeconds);
    sum += lanes[thread].probeSeconds;
  }
  return slowest > imbalance * sum / lanes[0].threads;
}

void Driver::recordScatter(Outcome outcome) {
  if (execution.scatter.step == Step::Inspect) {
    const Outcome planned = planTeam(
        execution, plan->targets, site->targets, lanes[0].threads,
        settings().choice != Settings::Choice::Auto || (plan->key & 1));
    outcome.shortlist = planned.shortlist;
    outcome.originalFloor = planned.originalFloor;
  }
  const bool wasResting = plan->scatter.isResting();
  plan->scatter.record(execution.scatter, outcome);
  if (plan->scatter.isResting() && !wasResting)
    releaseScratch();
}

void Driver::recordGather(Outcome outcome) {
  const Step step = execution.gather.step;
  if (step == Step::Probe || step == Step::Inspect) {
    plan->isCyclic |=
        step == Step::Probe && !site->targets &&
        (execution.traits & (IE_REMAPPABLE | IE_DYNAMIC)) == IE_REMAPPABLE &&
        isImbalanced();
    const Outcome planned =
        planGathers(plan->sources, size_t(lanes[0].threads) * site->sources,
                    plan->isCyclic);
    outcome.shortlist = planned.shortlist;
    // Beside a scatter, a gather can only prefetch, and competes for the same
    // cache.
    outcome.isLongShot = planned.isLongShot || site->targets;
    outcome.hasChanged = planned.hasChanged;
  }
  const bool wasResting = plan->gather.isResting();
  plan->gather.record(execution.gather, outcome);
  const Policy &policy = plan->gather;
  const bool hasChosen =
      policy.isSettled() &&
      (policy.motive() == Motive::Fastest ||
       (policy.motive() == Motive::Forced && step == Step::Execute));
  if (policy.isResting() ? !wasResting : hasChosen)
    for (SourcePlan &source : plan->sources)
      source.releaseAllBut(policy.choice());
  if (hasChosen && hasTrait(policy.choice(), Row::SpendsPlan))
    plan->gather.notePlanIsSpent();
  if (policy.isResting())
    plan->isCyclic = false;
}

Summary Driver::end(double seconds) {
  if (execution.isExclusive)
    gate::unexclude();
  if (hasTrait(execution.scatter.strategy, Row::KeepsOrder))
    return {Step::Execute, execution.scatter.strategy, Motive::Deterministic};
  if (isKeptByCompany()) {
    skipIfBrief(seconds);
    return {Step::Original, Strategy::Original, Motive::Company};
  }
  if (!plan)
    return {Step::Original, Strategy::Original, Motive::OutOfMemory};
  Policy &main = site->targets ? plan->scatter : plan->gather;
  if (isObserving) {
    main.observeOriginal(seconds);
    return {Step::Original, main.choice(), main.motive()};
  }

  const bool scatters = execution.scatter.step != Step::Original;
  const bool gathers = execution.gather.step != Step::Original;
  Summary summary;
  Tally scatter, gather;
  for (unsigned thread = 0; (scatters || gathers) && thread < lanes[0].threads;
       ++thread) {
    if (scatters) {
      scatter.add(team.members[thread].tally);
      summary.mergedBytes += team.members[thread].mergedBytes;
    }
    for (size_t i = 0; gathers && i < site->sources; ++i)
      gather.add(lanes[thread].sources[i].tally);
  }
  const auto outcomeOf = [&](const Tally &tally) {
    Outcome outcome;
    outcome.seconds = seconds;
    outcome.setupSeconds = tally.setupSeconds;
    outcome.isStale = tally.isStale();
    outcome.isOutOfMemory = tally.isOutOfMemory;
    return outcome;
  };

  // In a loop that does both, gathers compete with the best scatter alone.
  const bool wasSettled = plan->scatter.isSettled();
  if (site->targets && (!gathers || scatter.isStale()))
    recordScatter(outcomeOf(scatter));
  if (site->sources &&
      (!site->targets || (wasSettled && !isForcedToScatterOnly())))
    recordGather(outcomeOf(gather));
  // Makes room for the next try, from plans that this one has outlived.
  if (scatter.isOutOfMemory || gather.isOutOfMemory) {
    evictIdlePlans(previousUse);
    evict(previousUse);
  }
  if (main.isResting())
    skipIfBrief(seconds);

  summary.step = gathers ? execution.gather.step : execution.scatter.step;
  summary.choice = site->targets && plan->gather.choice() != Strategy::Original
                       ? plan->gather.choice()
                       : main.choice();
  summary.motive = main.motive();
  summary.misses = scatter.misses + gather.misses;
  if (summary.step != Step::Original && main.originalSeconds() > 0)
    summary.savedSeconds = main.originalSeconds() - seconds;
  return summary;
}

void Driver::skipIfBrief(double seconds) {
  if (seconds < briefSeconds) {
    skippedTrips.store(execution.trips, std::memory_order_relaxed);
    skipsLeft.store(skipsPerTiming, std::memory_order_relaxed);
  }
}

void Driver::releaseScratch() {
  for (Scatterer &scatterer : team.members)
    scatterer.release();
}

void Driver::evict(double time) {
  for (Plan &old : plans) {
    if (old.uses && old.lastUsed < time) {
      old.uses = 0;
      old.lastUsed = 0;
      old.sources.clear();
    }
  }
  if (plan && !plan->uses)
    releaseScratch();
}

} // namespace ie

// Driver: what an executor's threads found, told to the policies.

#include "Site.h"
#include "scatter/Planner.h"

namespace ie {

bool Driver::isImbalanced() const {
  // The slowest thread, over the mean, above which dealing anew may pay.
  constexpr double imbalance = 1.25;
  const unsigned threads = crew->lanes[0].threads;
  double slowest = 0, sum = 0;
  for (unsigned thread = 0; thread < threads; ++thread) {
    slowest = std::max(slowest, plan->coverages[thread].profile.seconds);
    sum += plan->coverages[thread].profile.seconds;
  }
  return slowest > imbalance * sum / threads;
}

double Driver::recordScatter(Outcome outcome) {
  const Pace &pace = crew->team.pace;
  if (execution.isPaced)
    pace.report(outcome, now());
  if (outcome.ranAsWritten && !execution.trips)
    plan->iterations = pace.iterationsDone();
  outcome.isStale &= !outcome.isCutShort;
  if (const Scatterer &first = crew->team.members[0]; outcome.isCutShort)
    for (const Target &target : first.targets)
      outcome.neededStake +=
          target.isSpread ? 2 * secondsToTouch(target.bytesToCopyHull()) : 0;
  if (execution.scatter.step == Step::Inspect && pace.hasExecutedToEnd())
    planTeam(execution, plan->targets, site->targets, crew->lanes[0].threads,
             settings().choice != Settings::Choice::Auto ||
                 request.avoidsOriginal,
             outcome);
  const double saved =
      plan->scatter.record(execution.scatter, outcome, budget());
  // A trial that ran out will be taken up again, with the pages that it paid
  // for.
  if (plan->scatter.restLeft() && plan->scatter.motive() != Motive::TooDear)
    crew->releaseScratch();
  if (plan->scatter.restLeft())
    plan->targets.clear();
  return saved;
}

double Driver::recordGather(Outcome outcome) {
  const Step step = execution.gather.step;
  const unsigned threads = crew->lanes[0].threads;
  GrowthSurvey growth;
  for (unsigned thread = 0; step != Step::Original && thread < threads;
       ++thread) {
    double refreshSeconds = 0;
    for (const Source &source : crew->lanes[thread].sources)
      refreshSeconds += source.refreshSeconds;
    growth.add(crew->lanes[thread].grower, refreshSeconds);
  }
  growth.report(execution, plan->growth, outcome);

  if (step == Step::Probe || step == Step::Inspect) {
    const bool dealsAnew =
        step == Step::Probe && !site->targets && !plan->isCyclic &&
        (execution.traits & (IE_REMAPPABLE | IE_DYNAMIC)) == IE_REMAPPABLE &&
        isImbalanced();
    plan->isCyclic |= dealsAnew;
    planGathers(plan->sources, size_t(threads) * site->sources, plan->isCyclic,
                outcome);
    // Each thread will have other iterations, so the probe must be repeated.
    outcome.hasChanged |= dealsAnew && execution.isPaced;
  }
  Policy &policy = plan->gather;
  const double saved = policy.record(execution.gather, outcome, budget());
  const bool hasChosen =
      policy.isSettled() &&
      (policy.motive() == Motive::Fastest ||
       (policy.motive() == Motive::Forced && step == Step::Execute));
  if (policy.restLeft()) {
    plan->forgetSources();
    plan->isCyclic = false;
  } else if (step == Step::Probe) {
    plan->growth = {};
  } else if (hasChosen) {
    for (SourcePlan &source : plan->sources)
      source.releaseAllBut(policy.choice());
    if (hasTrait(policy.choice(), Row::SpendsPlan))
      policy.notePlanIsSpent();
  }
  return saved;
}

void Driver::recordOrder(double seconds, bool isSteady) {
  const unsigned threads = crew->lanes[0].threads;
  Passage passage = {seconds, isSteady};
  for (unsigned thread = 0; thread < threads; ++thread) {
    const Guide &guide = crew->lanes[thread].guide;
    passage.hasSurveyed |= guide.hasSurveyed;
    passage.hasGivenUp |= guide.hasGivenUp;
    passage.neededStake = std::max(passage.neededStake, guide.neededStake);
  }
  if (plan->order.record(execution.course, passage) && site->targets)
    plan->scatter.forgetExecutors();
}

/// Gives the seconds saved.
double Driver::recordExecution(double seconds, Summary &summary) {
  const bool scatters = execution.scatter.step != Step::Original;
  const bool gathers = execution.gather.step != Step::Original;
  Tally scatter, gather;
  for (unsigned thread = 0; thread < crew->lanes[0].threads; ++thread) {
    if (scatters) {
      scatter.add(crew->team.members[thread].tally);
      summary.mergedBytes += crew->team.members[thread].mergedBytes;
    }
    for (const Source &source : crew->lanes[thread].sources)
      gather.add(source.tally);
  }
  summary.misses = scatter.misses + gather.misses;
  summary.step =
      execution.course.traces ? Step::Inspect
      : gathers               ? execution.gather.step
      : crew->team.pace.hasExecutedToEnd() || crew->team.pace.hasRetreated()
          ? execution.scatter.step
          : Step::Original;
  const auto outcomeOf = [&](const Tally &tally) {
    Outcome outcome;
    outcome.seconds = seconds;
    tally.report(outcome);
    return outcome;
  };

  // In a loop that does both, gathers compete with the best scatter alone.
  double saved = mainPolicy().originalSeconds() - seconds;
  const Course course = execution.course;
  if (course.traces)
    mainPolicy().noteAside(saved);
  else if (scatters && (!gathers || scatter.isStale()))
    saved = recordScatter(outcomeOf(scatter));
  if (scatters && mayGather) {
    recordGather(outcomeOf(gather));
  } else if (!scatters && !course.isGuided()) {
    saved = recordGather(outcomeOf(gather));
  } else if (!scatters && course.surveys) {
    // All but a few of its iterations ran as written.
    saved = 0;
    for (unsigned thread = 0; thread < crew->lanes[0].threads; ++thread)
      saved -= crew->lanes[thread].guide.surveySeconds;
    plan->gather.observeOriginal(seconds + saved);
  } else if (!scatters && !course.traces) {
    plan->gather.noteAside(saved);
  }
  if (course.isGuided())
    recordOrder(seconds - scatter.setupSeconds,
                summary.step == Step::Execute && !scatter.isPartial &&
                    (!scatters ||
                     execution.scatter.strategy == plan->scatter.choice()));
  // Makes room for the next try, from plans that this one has outlived.
  if (scatter.isOutOfMemory || gather.isOutOfMemory) {
    evictIdlePlans(previousUse);
    evict(previousUse);
    Crew::releaseIdle();
  }
  return saved;
}

} // namespace ie

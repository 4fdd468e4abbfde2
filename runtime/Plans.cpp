#include "Plans.h"

namespace ie {
namespace {

Policy::Rules rulesFor(const Request &request, Family family) {
  const Settings &given = settings();
  const bool gathers = family == Family::Gather;
  Policy::Rules rules;
  rules.probesFirst = gathers;
  rules.isLongShot = gathers && request.loop->ie_targets;
  rules.mayRunOriginal = gathers || !request.avoidsOriginal;
  rules.isEager = given.choice != Settings::Choice::Auto;
  rules.isPaced = isSliced(*request.loop) && !rules.isEager &&
                  rules.mayRunOriginal && gathers == !request.loop->ie_targets;
  if (given.choice == Settings::Choice::Forced &&
      familyOf(given.forced) == family)
    rules.forced = given.forced;
  return rules;
}

} // namespace

bool isSliced(const ie_site &loop) {
  // Threads that cannot meet merge with atomics, which no lock keeps out.
  constexpr unsigned unmet = IE_FENCED | IE_HOLDS_BARRIER;
  return loop.ie_traits & IE_SLICED && (loop.ie_traits & unmet) != unmet;
}

bool Plan::fit(const Request &request, bool gathers) {
  const size_t threads = request.threads;
  return targets.reuse(threads * request.loop->ie_targets) &&
         (!gathers || (sources.reuse(threads * request.loop->ie_sources) &&
                       coverages.reuse(threads)));
}

void Plan::forgetSources() {
  sources.clear();
  coverages.clear();
  growth = {};
}

Plan *Plans::create(Plan *&slot, const Request &request) {
  Plan *const fresh = ie::create<Plan>();
  if (!fresh)
    return nullptr;
  // Only a pattern of like size is a guide.
  const Plan *elder =
      request.pattern.ie_trips / 2 <= latestTrips && churn < std::size(plans)
          ? latest
          : nullptr;
  fresh->scatter = Policy(rulesFor(request, Family::Scatter),
                          elder ? &elder->scatter : nullptr);
  fresh->gather = Policy(rulesFor(request, Family::Gather),
                         elder ? &elder->gather : nullptr);
  // An adaptive mesh keeps its arrays, and changes its size a little.
  const long trips = request.pattern.ie_trips;
  if (elder && request.pattern.ie_key == latestKey &&
      request.threads == latestThreads && latestTrips > 0 &&
      latestTrips / 2 <= trips)
    fresh->scatter.inheritTiming(elder->scatter,
                                 double(trips) / double(latestTrips));
  fresh->isCyclic = hasTrait(settings().forced, Row::DealsAnew);
  destroy(std::exchange(slot, fresh));
  return fresh;
}

Plan *Plans::find(const Request &request) {
  // Where index arrays are new each time, their addresses tell nothing.
  const ie_pattern pattern =
      churn < std::size(plans) ? request.pattern : ie_pattern();
  uint64_t key =
      ie_mix(pattern.ie_key + uint64_t(pattern.ie_trips) * 0x100000001b3U,
             request.loop);
  key = (key << 18 | uint64_t(request.threads) << 2 |
         uint64_t(request.mayPermute) << 1 | request.avoidsOriginal) ^
        (key >> 46 << 18);

  Plan *found = nullptr, **oldest = plans;
  for (Plan *&plan : plans) {
    // A route is a permutation of one number of trips.
    if (plan && plan->key == key &&
        (!plan->order.isBusy() || (plan->trips == request.pattern.ie_trips &&
                                   plan->mayPermute == request.mayPermute))) {
      found = plan;
      break;
    }
    if (*oldest && (!plan || plan->lastUsed < (*oldest)->lastUsed))
      oldest = &plan;
  }
  if (!found) {
    if (*oldest && churn < std::size(plans))
      churn = (*oldest)->uses == 1 ? churn + 1 : 0;
    if (!(found = create(*oldest, request)))
      return nullptr;
    found->key = key;
  }
  found->trips = request.pattern.ie_trips;
  found->mayPermute = request.mayPermute;
  latestKey = request.pattern.ie_key;
  latestThreads = request.threads;
  if ((latestTrips = request.pattern.ie_trips))
    found->iterations = std::max(latestTrips / request.soloTeam, 1L);
  return latest = found;
}

void Plans::evict(double time) {
  for (Plan *&plan : plans)
    if (plan && plan->lastUsed < time) {
      latest = latest == plan ? nullptr : latest;
      destroy(std::exchange(plan, nullptr));
    }
}

} // namespace ie

// A loop's plans: one for each set of index arrays, trip count and team.
#pragma once

#include "gather/Growth.h"
#include "scatter/TargetPlan.h"

namespace ie {

struct Request {
  const ie_site *loop;
  ie_pattern pattern;
  unsigned threads;
  /// For a thread that decides alone: its number, and the size of its team.
  std::optional<unsigned> soloThread;
  unsigned soloTeam;
  bool avoidsOriginal;
  bool givesOperands;
  bool mayPermute;
  /// The original runs, whatever the policy would like: only time it.
  bool onlyObserves = false;
  double meetingSeconds = 0; ///< What an executor costs before it starts.
};

/// All that is known of one pattern: a loop over certain index arrays.
struct Plan {
  /// Makes room for what the threads learn. Until then a plan is small.
  [[nodiscard]] bool fit(const Request &request, bool gathers);
  void forgetSources();

  uint64_t key = 0;
  uint64_t uses = 0;
  double lastUsed = 0;
  Policy scatter, gather;
  Order order;
  long trips = 0;
  bool mayPermute = false;
  /// The trips, or else as a paced execution counted them.
  long iterations = 0;
  Strategy lastScatter = Strategy::Original;
  bool isCyclic = false;
  Growth growth;
  Array<TargetPlan> targets; ///< Thread by thread.
  Array<SourcePlan> sources;
  Array<Coverage> coverages;
};

class Plans {
public:
  /// Null if there is no memory. The least recently used plan makes way.
  Plan *find(const Request &request);
  /// Frees the plans that were last used before `time`.
  void evict(double time);
  template <class Holds> bool all(Holds holds) const {
    return std::all_of(std::begin(plans), std::end(plans),
                       [&](Plan *plan) { return !plan || holds(*plan); });
  }

private:
  Plan *create(Plan *&slot, const Request &request);

  Plan *plans[16] = {};
  Plan *latest = nullptr;
  long latestTrips = 0;
  uint64_t latestKey = 0;
  unsigned latestThreads = 0;
  /// Plans in a row that were evicted after a single use.
  unsigned churn = 0;
};

/// True if the loop's first copy can go over to the body as written.
bool isSliced(const ie_site &loop);

} // namespace ie

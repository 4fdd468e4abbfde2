// The policy, against a simulated loop whose timings the test chooses.
// RUN: clang++-19 -std=c++17 -fsanitize=undefined -fno-sanitize-recover=all \
// RUN:   -I%root/runtime -I%root/runtime/include %s \
// RUN:   %root/runtime/{Policy,Trials}.cpp %build/lib/libie.a -o policy
// RUN: ./policy
#include "Policy.h"
#include <algorithm>
#include <cstdio>
#include <map>
#include <random>
#include <utility>

using namespace ie;
using Costs = std::map<Strategy, double>;

namespace {

int failures = 0;
#define EXPECT(condition, value)                                               \
  ((condition) ? 0                                                             \
               : (++failures, std::printf("line %d: %s, with %g\n", __LINE__,  \
                                          #condition, double(value))))

struct Simulation {
  Simulation(bool gathers, unsigned seed, Costs costs)
      : costs(std::move(costs)), generator(seed) {
    Policy::Rules rules;
    rules.probesFirst = gathers;
    policy = Policy(rules, nullptr);
  }

  /// Gives the time taken, as a ratio to the original's. Noise is not counted.
  double run(int executions) {
    double total = 0;
    for (int i = 0; i < executions; ++i) {
      const Decision decision = policy.next(budget());
      const double cost = decision.step == Step::Inspect ? inspectionCost
                          : decision.step == Step::Execute
                              ? costs.at(decision.strategy)
                              : 1;
      const bool plans =
          decision.step == Step::Execute &&
          std::exchange(planned, decision.strategy) != decision.strategy;
      const double setup = plans ? setupCost : 0;
      total += cost + setup;
      inspections += decision.step == Step::Inspect;
      const Strategy before = policy.choice();
      Outcome outcome = outcomeOf(decision, cost);
      outcome.seconds += outcome.setupSeconds = 0.01 * setup;
      policy.record(decision, outcome, budget());
      ledger.enter(outcome.seconds, 0.01 * (1 - cost - setup));
      if (setupCost > 0 && policy.isSettled() &&
          policy.motive() == Motive::Fastest)
        policy.notePlanIsSpent();
      switches += policy.choice() != before;
    }
    return total / executions;
  }

  /// A trial that cannot stop part way needs a large stake; ledger.cpp has those that can.
  Budget budget() const { return {0.2 + ledger.balance()}; }

  Outcome outcomeOf(Decision decision, double cost) {
    std::uniform_real_distribution<double> unit;
    const bool isInterrupted = noise > 0 && unit(generator) < 0.02;
    Outcome outcome;
    outcome.seconds =
        0.01 * cost * (isInterrupted ? 5 : 1 + noise * unit(generator));
    outcome.isStale = drifts && decision.step == Step::Execute;
    outcome.hasChanged = changes && decision.step == Step::Inspect;
    outcome.isLongShot = isLongShot;
    for (const auto &entry : costs) {
      outcome.shortlist.add(entry.first);
      outcome.setupOf[size_t(entry.first)] = float(0.01 * setupCost);
    }
    return outcome;
  }

  static constexpr double inspectionCost = 4;
  Costs costs; ///< Of each executor, as a ratio to the original's.
  std::mt19937 generator;
  Policy policy;
  Ledger ledger;
  /// Of changing to another executor, whose plan then replaces the inspection.
  double setupCost = 0;
  Strategy planned = Strategy::Original;
  double noise = 0;
  bool drifts = false, changes = false, isLongShot = false;
  int switches = 0, inspections = 0;
};

constexpr Strategy a = Strategy::Buffer, b = Strategy::Owner,
                   c = Strategy::Private;

void picksTheFastest(bool gathers) {
  double costs[] = {0.2, 0.5, 1.5};
  do {
    Simulation loop(gathers, 0, {{a, costs[0]}, {b, costs[1]}, {c, costs[2]}});
    loop.run(30);
    const double chosen = loop.costs[loop.policy.choice()];
    EXPECT(chosen == 0.2, chosen);
    const double ratio = loop.run(2000);
    EXPECT(ratio < 0.2 * 1.02, ratio);
  } while (std::next_permutation(std::begin(costs), std::end(costs)));
}

/// A short run keeps a good first choice, and a long one finds the best.
void defersDearTrials() {
  Simulation loop(true, 0, {{a, 0.4}, {b, 0.2}, {c, 0.9}});
  loop.setupCost = 2;
  const double ratio = loop.run(100);
  EXPECT(ratio < 0.48, ratio);
  EXPECT(loop.inspections == 1, loop.inspections);
  loop.run(10000);
  EXPECT(loop.policy.choice() == b, int(loop.policy.choice()));
  EXPECT(loop.inspections > 1, loop.inspections);
  const double later = loop.run(20000);
  EXPECT(later < 0.2 * 1.02, later);
}

void defersLongShots() {
  Simulation loop(true, 0, {{a, 0.5}});
  loop.isLongShot = true;
  loop.run(400);
  EXPECT(loop.inspections == 0, loop.inspections);
  loop.run(200);
  EXPECT(loop.policy.choice() == a, int(loop.policy.choice()));
}

void doesNotFlap(bool gathers, unsigned seed) {
  Simulation loop(gathers, seed, {{a, 0.5}, {b, 0.5}, {c, 0.51}});
  loop.noise = 0.1;
  loop.run(100);
  loop.switches = 0;
  const double ratio = loop.run(5000);
  EXPECT(loop.switches <= 10, loop.switches);
  EXPECT(ratio < 0.53, ratio);
}

/// The best slows down, a loser speeds up, all lose, and one wins again.
void followsPhases(bool gathers) {
  Simulation loop(gathers, 0, {{a, 0.3}, {b, 0.6}});
  const auto expectAfter = [&](int executions, Strategy expected) {
    loop.run(executions);
    EXPECT(loop.policy.choice() == expected, int(expected));
  };
  expectAfter(500, a);
  loop.costs[a] = 0.9;
  expectAfter(20, b);
  loop.costs[a] = 0.2;
  expectAfter(2000, a);
  loop.costs = {{a, 2}, {b, 2}};
  expectAfter(30, Strategy::Original);
  loop.costs[b] = 0.4;
  expectAfter(5000, b);
}

void backsOffFromDrift(bool gathers) {
  Simulation loop(gathers, 0, {{a, 1.5}, {b, 1.5}});
  loop.drifts = true;
  const double ratio = loop.run(5000);
  EXPECT(ratio < 1.02, ratio);
  EXPECT(loop.policy.motive() == Motive::Unstable, int(loop.policy.motive()));
}

void backsOffFromChange() {
  Simulation loop(true, 0, {{a, 0.5}});
  loop.changes = true;
  const double ratio = loop.run(5000);
  EXPECT(ratio < 1.02, ratio);
  EXPECT(loop.policy.motive() == Motive::Unstable, int(loop.policy.motive()));
}

void losesLittle(bool gathers, unsigned seed) {
  for (const Costs &costs :
       {Costs{}, {{a, 1.01}, {b, 1.1}}, {{a, 1.3}, {b, 2}, {c, 3}}}) {
    Simulation loop(gathers, seed, costs);
    loop.noise = seed ? 0.1 : 0;
    const double ratio = loop.run(2000);
    EXPECT(ratio < 1.03, ratio);
  }
}

} // namespace

int main() {
  defersDearTrials();
  defersLongShots();
  backsOffFromChange();
  for (const bool gathers : {false, true}) {
    picksTheFastest(gathers);
    followsPhases(gathers);
    backsOffFromDrift(gathers);
    for (unsigned seed = 0; seed < 20; ++seed) {
      doesNotFlap(gathers, seed);
      losesLittle(gathers, seed);
    }
  }
  return failures != 0;
}

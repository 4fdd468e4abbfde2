// The bound on what ie may lose, as a property. The whole runtime runs on a clock
// that only the loop's body moves, and an adversary sets the executor's speed.
// RUN: clang++-19 -std=c++17 -O1 -fopenmp -I%root/runtime/include -I%S/Inputs %s \
// RUN:   %build/lib/libie.a -Wl,--wrap=clock_gettime,--wrap=sysconf -o ledger
// RUN: ./ledger

// The statistics say what was won or lost, and nothing where that is not known.
// RUN: source %S/Inputs/scenarios.sh
// RUN: for slowdown in 0.3 3; do \
// RUN:   saved=$(IE_STATS=stats.json ./ledger $slowdown) || exit; \
// RUN:   test $(statistic "abs(sites[0]['savedSeconds'] / $saved - 1) < 0.1") = True || exit; \
// RUN: done
// RUN: IE_STRATEGY=executor IE_STATS=stats.json ./ledger 0.3 && not grep savedSeconds stats.json
#include "Edges.h"
#include <cmath>
#include <random>
#include <sys/wait.h>
#include <utility>

namespace {

constexpr double share = 0.05, constantSeconds = 500e-6, worstSlowdown = 32;

std::mt19937 generator;
double between(double low, double high) {
  return low *
         std::pow(high / low, std::uniform_real_distribution<>()(generator));
}

double elapsed, timeAsWritten, secondsPerIteration;
/// The executor's time over the original's, and the iterations until it changes.
double slowdown, iterationsLeft;
void (*adversary)();

void visit(int, bool executes) {
  if (executes && --iterationsLeft < 0)
    adversary();
  elapsed += secondsPerIteration * (executes ? slowdown : 1);
  timeAsWritten += secondsPerIteration;
}

void keep(double newSlowdown, double iterations) {
  slowdown = newSlowdown;
  iterationsLeft = iterations;
}

void (*const adversaries[])() = {
    [] { keep(between(1, worstSlowdown), 1e18); },
    [] { keep(between(0.9, 1.2), 1e18); },
    [] { keep(between(0.1, worstSlowdown), between(10, 1e5)); },
    // It wins just long enough to be trusted.
    [] {
      keep(slowdown < 1 ? worstSlowdown : between(0.2, 0.9), between(1e3, 1e5));
    },
    // It stays just short of being stopped.
    [] {
      keep(slowdown < 1 ? between(1.01, 1.1) : 0.9, slowdown < 1 ? 1e5 : 1e4);
    }};

bool isTooFarBehind(int execution) {
  const bool isBehind =
      elapsed - timeAsWritten > share * elapsed + constantSeconds;
  if (isBehind)
    std::printf("%g behind after %g s, in execution %d\n",
                elapsed - timeAsWritten, elapsed, execution);
  return isBehind;
}

/// Gives the time taken, over the original's. With `promise`, an outer loop claims
/// that it may run so often, and with `restarts` it does so for each execution.
double run(bool gathers, int patterns, int executions, long promise,
           bool restarts = false) {
  constexpr int trips = 8000, size = 600000;
  std::vector<std::vector<int>> indices(patterns, std::vector<int>(trips));
  for (std::vector<int> &index : indices)
    for (int &element : index)
      element = int(generator() % (gathers ? size : 2000));
  std::vector<long> array(size, 1), out(trips);
  IE_HAS_COUNT(count, gathers ? 4 : 1, promise, 0);
  for (int execution = 0; execution < executions; ++execution) {
    if (restarts) {
      IE_HAS_COUNT(again, gathers ? 4 : 1, promise, 0);
    }
    const Loop loop = {indices[execution % patterns].data(), trips, 1,
                       Shape::Combined, visit};
    gathers ? loop.gather(out.data(), array.data())
            : loop.scatter(array.data());
    if (isTooFarBehind(execution))
      return HUGE_VAL;
  }
  return elapsed / timeAsWritten;
}

/// The same for a loop that may be reordered. The adversary also sets the speed of
/// each iteration that does not closely follow the one before.
double runEdges(bool scatters, int executions) {
  constexpr int trips = 8000, size = 600000, gap = 100;
  Edges loop = {{}, 1, scatters, 0, [](int i, bool executes) {
                  static int last;
                  visit(i,
                        unsigned(i - std::exchange(last, i)) > gap || executes);
                }};
  for (int i = 0; i < trips; ++i) {
    const int node = int(generator() % (size - gap));
    loop.nodes.push_back({node, node + gap});
  }
  std::vector<long> array(size, 1), sums(trips);
  for (int execution = 0; execution < executions; ++execution) {
    loop.run(array.data(), sums.data());
    if (isTooFarBehind(execution))
      return HUGE_VAL;
  }
  return elapsed / timeAsWritten;
}

/// In a process of its own, which has a new ledger.
template <class Holds> bool holds(unsigned seed, Holds property) {
  if (fork() == 0) {
    generator.seed(seed);
    const bool isKept = property();
    if (!isKept)
      std::printf("seed %u fails\n", seed);
    std::exit(!isKept);
  }
  int status = 0;
  return wait(&status) > 0 && status == 0;
}

} // namespace

extern "C" int __wrap_clock_gettime(clockid_t, timespec *reading) {
  elapsed += 30e-9;
  *reading = {time_t(elapsed), long(std::fmod(elapsed, 1) * 1e9)};
  return 0;
}

/// A small cache, which the gather's source exceeds on every machine.
extern "C" long __real_sysconf(int);
extern "C" long __wrap_sysconf(int name) {
  return name == _SC_LEVEL2_CACHE_SIZE ? 0 : __real_sysconf(name);
}

int main(int count, char **words) {
  if (count > 1) {
    keep(std::atof(words[1]), 1e18);
    secondsPerIteration = 1e-5;
    run(false, 1, 50, 0);
    std::printf("%f\n", timeAsWritten - elapsed);
    return 0;
  }

  int failures = 0;
  for (unsigned seed = 0; seed < 400; ++seed)
    failures += !holds(seed, [&] {
      adversary = adversaries[seed / 2 % std::size(adversaries)];
      secondsPerIteration = between(2e-9, 2e-4);
      return run(seed % 2, int(between(1, 40)), 200, seed % 3 ? 0 : 1000000) <
             HUGE_VAL;
    });

  for (unsigned seed = 400; seed < 600; ++seed)
    failures += !holds(seed, [&] {
      adversary = adversaries[seed / 2 % std::size(adversaries)];
      secondsPerIteration = between(2e-7, 2e-4);
      return runEdges(seed % 2, 200) < HUGE_VAL;
    });

  // A runtime that never tried would keep the bound too.
  adversary = [] { keep(0.4, 1e18); };
  secondsPerIteration = 1e-5;
  failures += !holds(1000, [] { return run(false, 1, 1, 0) < 0.5; });
  failures += !holds(1001, [] { return run(true, 1, 30, 0) < 0.6; });
  failures += !holds(1003, [] { return runEdges(false, 60) < 0.6; });
  // A gather that is promised few executions does not start a plan.
  failures +=
      !holds(1002, [] { return std::abs(run(true, 1, 7, 7) - 1) < 1e-3; });
  // A count of one, told again and again, is no end of the loop's life.
  failures += !holds(1004, [] { return run(true, 1, 30, 1, true) < 0.6; });
  return failures != 0;
}

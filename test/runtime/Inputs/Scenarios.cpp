// Runs the scenarios that its arguments name. Each compares every execution
// with the serial loop, whatever the environment asks of the runtime.
#include "Edges.h"
#include <algorithm>
#include <atomic>
#include <fstream>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <utility>

namespace {

thread_local std::minstd_rand generator;
int below(int bound) { return int(generator() % unsigned(bound)); }

enum Spread { Uniform, Banded, Skewed, Spreads };

void fill(std::vector<int> &index, int bound, int spread = Uniform) {
  for (size_t i = 0; i < index.size(); ++i)
    index[i] = spread == Banded
                   ? int(i * bound / index.size() + below(64)) % bound
               : spread == Skewed && below(2) ? below(16) * (bound / 16)
                                              : below(bound);
}

std::vector<int> indices(int count, int bound, int spread = Uniform) {
  std::vector<int> index(count);
  fill(index, bound, spread);
  return index;
}

/// The indices, the target, the team and the trip count change under a plan.
void scatters() {
  for (const Shape shape : shapes) {
    for (int spread = 0; spread < Spreads; ++spread) {
      std::vector<long> y(16 + below(spread == Uniform ? 40000 : 4000));
      std::vector<int> index = indices(4000, int(y.size()), spread);
      Loop loop = {index.data(), int(index.size()), 1 + below(4), shape};
      for (int step = 0; step < 10; ++step) {
        loop.checkScatter(y);
        switch (below(12)) {
        case 0:
          index[below(int(index.size()))] = below(int(y.size()));
          break;
        case 1:
          y = std::vector<long>(y.size() / 2 + 16);
          [[fallthrough]];
        case 2:
          fill(index, int(y.size()), below(Spreads));
          break;
        case 3:
          y = std::vector<long>(y);
          break;
        case 4:
          loop.threads = 1 + below(4);
          break;
        case 5:
          loop.trips = below(2) ? below(3) : int(index.size());
        }
      }
    }
  }
}

/// The target moves down and up, and one thread owns no part of it.
void moves() {
  constexpr int size = 8;
  const std::vector<int> index = indices(1000, size);
  const Loop loop = {index.data(), 1000, 2};
  std::vector<long> y(4 * 4096), expected = y;
  for (const int offset : {3, 3, 2, 0, 1, 3}) {
    loop.scatter(&y[offset * 4096]);
    loop.addSerially(&expected[offset * 4096]);
    REQUIRE(y == expected);
  }
}

/// Each source is an allocation of its exact size, freed when it is replaced,
/// so AddressSanitizer sees any read of what the loop itself would not read.
void gathers() {
  constexpr int size = 200000;
  for (const int spread : {Uniform, Skewed}) {
    std::vector<long> x;
    std::vector<int> index = indices(12000, size, spread);
    const Loop loop = {index.data(), int(index.size()), 2 + spread / 2};
    const auto run = [&](int steps) {
      while (steps--) {
        for (const int element : index)
          x[element] = long(generator());
        loop.checkGather(x.data());
      }
    };
    const auto replaceSource = [&](int length) {
      x = std::vector<long>(length);
    };
    replaceSource(size);
    run(4);
    replaceSource(size);
    run(1);
    for (int changes = 0; changes < 20; ++changes)
      index[below(loop.trips)] = below(size);
    run(2);
    // The source loses its end, and then its start; most loads are as planned.
    constexpr int cut = size / 16;
    replaceSource(size - cut);
    for (int &element : index)
      element %= size - cut;
    run(3);
    replaceSource(size - 2 * cut);
    for (int &element : index)
      element = std::max(element - cut, 0);
    run(3);
    replaceSource(16);
    fill(index, 16);
    run(2);
    Loop{index.data(), 0, loop.threads}.checkGather(nullptr);
  }
}

/// A load comes after its queue has ended, and has the offset that the next
/// queue starts with.
void overruns() {
  constexpr int segment = 1 << IE_SEGMENT_BITS;
  std::vector<long> x(size_t(2) * segment);
  std::iota(x.begin(), x.end(), 1);
  std::vector<int> index(20000);
  for (int i = 0; i < int(index.size()); ++i)
    index[i] = i % 2 * segment + i * 37 % segment;
  const Loop loop = {index.data(), int(index.size()), 1};
  for (int step = 0; step < 3; ++step)
    loop.checkGather(x.data());
  index.back() = index[1] - segment;
  loop.checkGather(x.data());
}

/// A grid's edges in a random order. With `names`, its nodes are shuffled too.
std::vector<std::array<int, 2>> grid(int size, bool names) {
  std::vector<int> name(size);
  std::iota(name.begin(), name.end(), 0);
  if (names)
    std::shuffle(name.begin(), name.end(), generator);
  std::vector<std::array<int, 2>> nodes(size_t(2) * size);
  for (int i = 0; i < 2 * size; ++i)
    nodes[i] = {name[i / 2], name[(i / 2 + (i % 2 ? 1 : 500)) % size]};
  std::shuffle(nodes.begin(), nodes.end(), generator);
  return nodes;
}

/// The edges, the array and the team change under a route.
void edges() {
  for (int round = 0; round < 6; ++round) {
    Edges loop = {grid(round ? 1500 + below(1500) : 3, round % 2), 1 + below(4),
                  round > 1, round > 3 ? 7 : 0};
    std::vector<long> values(loop.nodes.size());
    std::iota(values.begin(), values.end(), 0);
    for (int step = 0; step < 14; ++step) {
      loop.check(values);
      if (const int change = step > 2 && step < 10 ? below(6) : 5; change == 0)
        std::shuffle(loop.nodes.begin(), loop.nodes.end(), generator);
      else if (change == 1)
        values = std::vector<long>(values);
      else if (change == 2)
        loop.threads = 1 + below(4);
    }
  }
}

/// With IE_STRATEGY=erratic, many traces are cut short at some iteration, and
/// no route may be made of what they leave. Each trip count starts afresh.
void traces() {
  for (int round = 0; round < 300; ++round) {
    const Edges loop = {grid(1000 + round, true), 1, true, 7};
    std::vector<long> values(loop.nodes.size());
    for (int step = 0; step < 12; ++step)
      loop.check(values);
  }
}

size_t residentBytes() {
  size_t size = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * size_t(getpagesize());
}

/// Few of the nodes are out of a small cache by the time that they come again.
void locality() {
  constexpr int size = 1 << 20, trips = 2 * size, cached = 1 << 14;
  static Edges loop;
  static int lastUse[size], uses, misses;
  std::vector<long> values(size), sums(trips);
  std::fill_n(lastUse, size, 0);
  for (const bool names : {false, true}) {
    loop = {grid(size, names), 1, false, 0, [](int i, bool) {
              for (const int node : loop.nodes[i])
                misses += uses - std::exchange(lastUse[node], uses) > cached;
              ++uses;
            }};
    loop.nodes.resize(trips - names);
    const size_t before = residentBytes();
    for (int step = 0; step < 3; ++step) {
      misses = 0;
      loop.run(values.data(), sums.data());
      REQUIRE(step < 2 ? misses > 3.7 * size : misses < 1.3 * size);
    }
    REQUIRE(residentBytes() <= before + size_t(16) * trips);
  }
}

/// Tells the executions that ran both bodies.
struct Mixing {
  static inline std::atomic<unsigned> bodies;
  static void visit(int, bool executes) {
    bodies.fetch_or(1 << executes, std::memory_order_relaxed);
  }
  static bool wasMixed() { return bodies.exchange(0) == 3; }
};

/// With IE_STRATEGY=erratic, trials stop part way and plans grow. Each loop has a
/// trip count of its own, and so starts afresh.
void slices() {
  int mixedScatters = 0, mixedGathers = 0;
  for (int round = 0; round < 12; ++round) {
    std::vector<long> y(round % 2 ? 300000 : 4000);
    std::vector<int> index =
        indices(6000 << round / 3, int(y.size()), below(Spreads));
    const Loop loop = {index.data(), int(index.size()), 1 + below(4),
                       shapes[round % 3], Mixing::visit};
    for (int step = 0; step < 12; ++step) {
      loop.checkScatter(y);
      mixedScatters += Mixing::wasMixed();
    }
  }
  std::vector<long> x(600000);
  std::vector<int> index = indices(20000, int(x.size()));
  const Loop loop = {index.data(), int(index.size()), 2, Shape::Combined,
                     Mixing::visit};
  for (int step = 0; step < 200; ++step) {
    for (const int element : index)
      x[element] = long(generator());
    index[below(loop.trips)] = below(int(x.size()));
    loop.checkGather(x.data());
    mixedGathers += Mixing::wasMixed();
  }
  std::printf("%d %d\n", mixedScatters, mixedGathers);
}

/// Several initial threads run the same loops, into one target.
void concurrent() {
  constexpr int size = 2000, steps = 6;
  const std::vector<int> index = indices(3000, size, Banded);
  const std::vector<int> far = indices(5000, 200000);
  std::vector<long> y(size), expected(size), x(200000);
  std::iota(x.begin(), x.end(), 0);
  std::vector<std::thread> threads;
  for (int thread = 0; thread < 3; ++thread) {
    for (size_t i = 0; i < steps * std::size(shapes); ++i)
      Loop{index.data(), 3000, 1}.addSerially(expected.data());
    threads.emplace_back([&] {
      for (int step = 0; step < steps; ++step) {
        for (const Shape shape : shapes)
          Loop{index.data(), 3000, 2, shape}.scatter(y.data());
        Loop{far.data(), 5000, 2}.checkGather(x.data());
      }
    });
  }
  for (std::thread &thread : threads)
    thread.join();
  REQUIRE(y == expected);
}

void repeat(int threads = 2, void (*visit)(int, bool) = [](int, bool) {}) {
  std::vector<long> y(500);
  const std::vector<int> index = indices(2000, 500);
  for (const Shape shape : shapes)
    for (int step = 0; step < 4; ++step)
      Loop{index.data(), 2000, threads, shape, visit}.checkScatter(y);
}

void inChild(int expectedStatus, void (*work)()) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(30);
    work();
    _exit(0);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  REQUIRE(WIFEXITED(status) && WEXITSTATUS(status) == expectedStatus);
}

/// Between loops, and then while another thread is inside one.
void forks() {
  repeat();
  inChild(0, [] { repeat(); });
  static std::atomic<bool> isInside, hasForked;
  std::thread other([] {
    repeat(1, [](int, bool) {
      for (isInside = true; !hasForked;)
        usleep(100);
    });
  });
  while (!isInside)
    usleep(100);
  inChild(0, [] { repeat(); });
  hasForked = true;
  other.join();
}

/// From the middle of an executor, which an exit handler then runs again.
void exits() {
  inChild(7, [] {
    repeat(1);
    std::atexit([] { repeat(1); });
    repeat(1, [](int i, bool) {
      static int executions;
      if (i == 1000 && ++executions == 3)
        std::exit(7);
    });
  });
}

/// New arrays on each step, at addresses that do not soon come again.
void churn(int steps) {
  std::vector<std::vector<int>> recentIndices(257);
  std::vector<std::vector<long>> recentTargets(263);
  for (int step = 0; step < steps; ++step) {
    auto &index = recentIndices[step % 257] = indices(16 + step % 16, 64);
    auto &y = recentTargets[step % 263] = std::vector<long>(64);
    Loop{index.data(), int(index.size()), 1}.checkScatter(y);
  }
}

/// Prints the megabytes that 2,000 small loops add to the process.
void many(int threads) {
  const auto peakKilobytes = [] {
    rusage usage = {};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
  };
  std::vector<long> y(500);
  const std::vector<int> index = indices(2000, 500);
  Loop loop = {index.data(), 2000, threads};
  loop.checkScatter(y);
  const long before = peakKilobytes();
  while (++loop.number <= 2000) {
    loop.shape = shapes[loop.number % 3];
    for (int step = 0; step < 5; ++step)
      loop.checkScatter(y);
  }
  std::printf("%ld\n", (peakKilobytes() - before) / 1024);
}

/// A loop that would like a copy of its 32 MiB.
void large() {
  std::vector<long> y(4 << 20);
  const std::vector<int> index = indices(1 << 20, int(y.size()));
  for (int step = 0; step < 3; ++step)
    Loop{index.data(), int(index.size()), 2}.checkScatter(y);
}

/// After that loop, the program takes all but 24 MiB of what was left before it.
void allocatesAfter() {
  Loop{nullptr, 0, 2}.scatter(nullptr);
  size_t left = 0;
  for (size_t more = size_t(1) << 32; more >= 1 << 20; more /= 2)
    if (void *volatile memory = std::malloc(left + more)) {
      std::free(memory);
      left += more;
    }
  large();
  void *volatile memory = std::malloc(left - (24 << 20));
  REQUIRE(memory);
  std::free(memory);
}

struct AroundMain {
  AroundMain() { run(); }
  ~AroundMain() { run(); }
  static void run() {
    if (std::getenv("AROUND_MAIN"))
      repeat();
  }
};
[[gnu::init_priority(101)]] AroundMain aroundMain;

} // namespace

int main(int count, char **names) {
  alarm(120);
  const std::map<std::string, void (*)()> scenarios = {
      {"scatters", scatters},
      {"moves", moves},
      {"gathers", gathers},
      {"overruns", overruns},
      {"edges", edges},
      {"traces", traces},
      {"locality", locality},
      {"slices", slices},
      {"many", [] { many(2); }},
      {"many-threads", [] { many(64); }},
      {"large", large},
      {"allocates-after", allocatesAfter},
      {"concurrent", concurrent},
      {"forks", forks},
      {"exits", exits},
      {"repeat", [] { repeat(); }},
      {"short-churn", [] { churn(2000); }},
      {"long-churn", [] { churn(100000); }},
      {"fails", [] { std::exit(7); }}};
  if (const char *seed = std::getenv("SEED"))
    generator.seed(std::atoi(seed));
  for (int i = 1; i < count; ++i)
    scenarios.at(names[i])();
}

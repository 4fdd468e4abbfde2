// The flag reaches the loop through every kind of C++ call. Each case ends with
// one call outside all loops.
// RUN: ie-wrap g++ -std=c++17 %{strictly} %s -o %t
// RUN: env IE_CALL_PATH=flags %count %t %s | FileCheck %s
#include "kernel.h"
#include <algorithm>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

struct Stage {
  virtual ~Stage() = default;
  virtual void apply() const {}
};
struct Middle : Stage {};
struct Deposit : Middle {
  void apply() const override { kernel(); }
};
struct Closing : Stage {
  ~Closing() override { kernel(); }
};
struct Opening {
  Opening() { kernel(); }
  void again() const { kernel(); }
};
struct Holder {
  Opening first;
  Closing last;
};

template <class Body> void repeat(int times, Body body) {
  for (int i = 0; i < times; ++i)
    body();
}

template <class Body> constexpr int sum(int times, Body body) {
  int total = 0;
  for (int i = 0; i < times; ++i)
    total += body();
  return total;
}
static_assert(sum(2, [] { return 1; }) == 2);

static void worker(int /*rank*/) { kernel(); }

static int warmUp() {
  for (int i = 0; i < 2; ++i)
    kernel();
  return 0;
}
static const int early = warmUp();

// The counts include the two valid calls of the static initialiser.
int main(int argc, char **argv) {
  const int three[] = {1, 2, 3};
  // CHECK: virtualCall: 5 of 6
  CASE(virtualCall) {
    const std::unique_ptr<Stage> stage = std::make_unique<Deposit>();
    for ([[maybe_unused]] const int step : three)
      stage->apply();
  }
  // CHECK: pointer: 5 of 6
  CASE(pointer) {
    long (*const call)(char) = [](char) { return kernel(), 0L; };
    for (int i = 0; i < 3; ++i)
      call(0);
  }
  // CHECK: memberPointer: 5 of 7
  CASE(memberPointer) {
    const Opening object;
    const auto member = &Opening::again;
    for (int i = 0; i < 3; ++i)
      (object.*member)();
  }
  // CHECK: function: 5 of 6
  CASE(function) {
    const std::function<void(double)> call = [](double) { kernel(); };
    for (int i = 0; i < 3; ++i)
      call(0);
  }
  // CHECK: templated: 5 of 6
  CASE(templated) repeat(3, [] { kernel(); });
  // CHECK: algorithm: 5 of 6
  CASE(algorithm) std::for_each(three, three + 3, [](auto) { kernel(); });
  // CHECK: members: 8 of 9
  CASE(members) for (int i = 0; i < 3; ++i) { const Holder holder; }
  // CHECK: deletion: 5 of 6
  CASE(deletion) {
    std::unique_ptr<Stage> stages[] = {std::make_unique<Closing>(),
                                       std::make_unique<Closing>(),
                                       std::make_unique<Closing>()};
    for (auto &stage : stages)
      stage.reset();
  }
  // CHECK: throws: 3 of 4
  CASE(throws) try {
    for (;;) {
      kernel();
      throw 1;
    }
  } catch (int caught) {
    y[0] += caught;
  }
  // CHECK: constant: 2 of 6
  CASE(constant) sum(3, [] { return kernel(), 1; });
  // CHECK: threads: 2 of 9
  CASE(threads) for (int i = 0; i < 3; ++i) {
    std::thread([] { kernel(); }).join();
    std::vector<std::thread> pool;
    pool.emplace_back(worker, i);
    pool.back().join();
  }
  kernel();
  return early;
}

// The loop is in an overrider that the time loop calls through the base, on two
// objects in turn. One plan for the site fits neither object.
#include "case.h"
#include <memory>
#include <vector>

struct Stage {
  virtual ~Stage() = default;
  virtual void apply(std::vector<long> &y) const = 0;
};

class Deposit final : public Stage {
  std::vector<int> idx;

public:
  Deposit(int n, int range) : idx(n) { fillIndex(idx.data(), n, range, n); }

  void apply(std::vector<long> &y) const override {
    // ie: scatter
#pragma omp parallel for
    for (int i = 0; i < int(idx.size()); ++i) {
#pragma omp atomic
      y[idx[i]] += i;
    }
  }
};

int main() {
  std::vector<long> y(900);
  std::vector<std::unique_ptr<Stage>> stages;
  stages.push_back(std::make_unique<Deposit>(3000, 200));
  stages.push_back(std::make_unique<Deposit>(4000, 900));
  for (int step = 0; step < 6; ++step)
    for (const auto &stage : stages)
      stage->apply(y);
  CHECKSUM(y.data(), y.size());
}

// RUN: %check %s %t

#include "Gate.h"
#include "Memory.h"
#include <atomic>
#include <pthread.h>

namespace ie::gate {
namespace {

/// Sharers count on lines of their own, so that a team does not contend.
struct alignas(cacheLine) Stripe {
  std::atomic<unsigned> sharers;
};
constexpr unsigned stripeCount = 64;
Stripe stripes[stripeCount];
std::atomic<unsigned> stripesTaken;
alignas(cacheLine) std::atomic<bool> excluded;
enum Bypass { Closed, Opening, Open };
std::atomic<Bypass> bypass;

struct Visitor {
  Stripe *stripe;
  unsigned shares;
  bool insideExclusion;
};
thread_local Visitor self;

/// Only the thread that forked lives on in the child.
void forgetOtherThreads() {
  for (Stripe &stripe : stripes)
    stripe.sharers = &stripe == self.stripe ? self.shares : 0;
  excluded = self.insideExclusion;
}

[[gnu::constructor]] void watchForks() {
  pthread_atfork(nullptr, nullptr, forgetOtherThreads);
}

} // namespace

void share() {
  if (!self.stripe)
    self.stripe = &stripes[stripesTaken++ % stripeCount];
  ++self.shares;
  ++self.stripe->sharers;
  // From here on no new exclusion succeeds, so this waits for one at most.
  waitUntil([] { return !excluded || self.insideExclusion; });
}

void unshare() {
  --self.shares;
  --self.stripe->sharers;
}

void allowBypass() {
  if (bypass == Open)
    return;
  // A team that has the gate now may not have asked about company.
  bypass = Opening;
  share();
  unshare();
  bypass = Open;
}

bool isBypassed() { return bypass != Closed; }

bool tryExclude() {
  if (excluded.exchange(true))
    return false;
  const unsigned used = std::min(stripesTaken.load(), stripeCount);
  for (unsigned i = 0; i < used; ++i) {
    if (stripes[i].sharers) {
      excluded = false;
      return false;
    }
  }
  return true;
}

void unexclude() { excluded.store(false, std::memory_order_release); }

void setInsideExclusion(bool inside) { self.insideExclusion = inside; }

} // namespace ie::gate

// What ie may still lose: an allowance on the loops' time, plus all that it has
// won, less all that it has cost. Every trial is staked from here.
#pragma once

#include <atomic>
#include <cstdint>

namespace ie {

class Ledger {
public:
  /// Of the time that the loops would have taken as written.
  static constexpr double share = 0.015;
  /// Of one execution: a scatter's trial may borrow this from a balance that is
  /// not negative, since its copies are repaid within that execution.
  static constexpr double overdraft = 0.04;
  /// A scatter's first executions earn so much more: most scatters gain, and a
  /// short run should find that out.
  static constexpr double youthShare = 0.03;
  static constexpr uint64_t youthExecutions = 128;
  static constexpr double openingSeconds = 300e-6;
  /// A counted outer loop brings its share forward, up to this many executions.
  /// Until the loop is seen to repeat, it may be one that few of them reach.
  static constexpr double mostAdvance = 2, firstAdvance = 0.4;

  /// `seconds` have passed; the original would have taken `saved` more.
  void enter(double seconds, double saved, bool isYoung = false) {
    add((share + isYoung * youthShare) * (seconds + saved) + saved);
  }
  void add(double seconds) {
    nanoseconds.fetch_add(int64_t(seconds * 1e9), std::memory_order_relaxed);
  }
  double balance() const {
    return openingSeconds +
           1e-9 * double(nanoseconds.load(std::memory_order_relaxed));
  }

private:
  std::atomic<int64_t> nanoseconds{0};
};

/// Each loop has a ledger too, so that none can spend the others' winnings.
alignas(64) inline Ledger processLedger;

/// What the next execution may risk.
struct Budget {
  double stake = 0; ///< In seconds. Negative while a loss is being repaid.
  double borrowedShare = 0; ///< Of the original's time; a part of the stake.
  /// At most, the next one included, as far as the outer loop tells.
  uint64_t executionsLeft = UINT64_MAX;
};

} // namespace ie

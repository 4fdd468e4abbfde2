// Judges a loop's order by the rows of a few consecutive iterations.
#pragma once

#include "gather/Sample.h"
#include "order/Trace.h"

namespace ie {

/// The arrays that a loop has shown its guide.
struct Footprint {
  size_t rowArrays = 0, bytesPerRow = 0; ///< Of all of those together.
  size_t ownArrays = 0;
};

class OrderSurvey {
public:
  /// False once it has seen enough.
  bool add(const Trace &trace);
  /// With `wantsAny`, a loop that may be permuted gets a permutation.
  Prospect judge(const Footprint &footprint, bool mayPermute,
                 bool wantsAny) const;

private:
  static constexpr unsigned mostIterations = 1024;

  Sample lines;
  RecentRows recent;
  Range hull;
  unsigned iterations = 0, busyIterations = 0, rows = 0, newRows = 0,
           widest = 0;
  Range accesses; ///< The hull of their numbers in an iteration.
  /// Iterations by the number of bits in the distance between their rows.
  unsigned withSpread[65] = {};
};

} // namespace ie

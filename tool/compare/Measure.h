// The runs of one comparison, and what follows from them.
#pragma once

#include "compare/Runner.h"
#include "report/Comparison.h"

namespace ie {

struct Plan {
  Words command;
  unsigned pairs = 5;
  std::optional<double> tolerance;
  double timeoutSeconds = INFINITY;
};

/// Each run with executors stands between two without. Those bracket a clock
/// that the program prints, and cancel a drift of the machine's speed.
llvm::Expected<Comparison> measure(const Plan &plan);

} // namespace ie

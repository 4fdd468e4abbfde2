// Finds the loops of each form, and runs the kinds of access over their
// instances.
#pragma once

#include "body/Body.h"

namespace ie {

/// In source order. Loops in system headers are left out.
std::vector<Loop> findLoops(const Unit &unit);

/// Those of the registry, in its order.
llvm::ArrayRef<const AccessKind *> accessKinds();

struct Verdict {
  const AccessKind *kind = nullptr; ///< The one that leads, if any.
  /// Exactly one of these two is set.
  std::optional<Refusal> refusal;
  std::shared_ptr<const Blueprint> blueprint;
  /// The loads that irregular addresses come from, such as `idx[i]`, as
  /// lvalues of the first instance.
  std::vector<const clang::Expr *> indexLoads;
};

Verdict judge(const Loop &loop, EffectAnalysis &effects,
              const AreDisjoint &areDisjoint);

} // namespace ie

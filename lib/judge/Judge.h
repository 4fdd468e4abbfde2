// Finds the loops of each form, and runs the kinds of access over their
// instances.
#pragma once

#include "body/Body.h"

namespace ie {

/// In source order. A loop in a library's header counts once for each lambda or
/// functor of the user's, and other system headers are left out.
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

struct JudgedLoop {
  Loop loop;
  Verdict verdict;
};
/// The loop itself if one verdict does for all of its instances, or else a part
/// for each body that it is given.
std::vector<JudgedLoop>
judgeEachBody(const Unit &unit, const Loop &loop,
              llvm::function_ref<Verdict(const Loop &)> judgeOne);

/// Another copy of a lambda would have no second body to take a handover.
void refuseCopiedHandovers(const Unit &unit,
                           llvm::MutableArrayRef<Verdict> verdicts);

} // namespace ie

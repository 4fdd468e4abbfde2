// Spells a legal loop's executor, and the branch around the original.
#ifndef IE_EDITS_LOOPEDIT_H
#define IE_EDITS_LOOPEDIT_H

#include "edits/Wrap.h"
#include "legality/Verdict.h"

namespace ie {

/// What call-path analysis tells a loop.
struct LoopPaths {
  uint64_t funcID = 0;
  /// A serial loop in its own function stands in for `hasOuterLoop`.
  bool hasOwnOuterLoop = false;
  /// An invalid structure in its own function encloses it.
  bool hasOwnInvalidStructure = false;
  /// Flags may be missing, so repetition makes the loop valid.
  bool promotable = false;
};

std::vector<Wrap> editLoop(const Unit &unit, const Loop &loop,
                           const Recipe &recipe, const LoopPaths &paths);

} // namespace ie

#endif

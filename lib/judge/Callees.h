// Searches a loop's callees for irregular accesses, also where no executor can
// enter, so that "no irregular access" is true.
#pragma once

#include "body/Body.h"

namespace ie {

struct Finds {
  std::set<const clang::Stmt *>
      calls; ///< Those that lead to irregular accesses.
  const clang::Stmt *closed =
      nullptr; ///< One that does, and cannot be entered.
  const clang::Stmt *unreached = nullptr; ///< One that may.
};

Finds searchCallees(const Loop &loop, EffectAnalysis &effects,
                    const AreDisjoint &tracer);

} // namespace ie

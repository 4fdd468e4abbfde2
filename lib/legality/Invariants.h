// What an executor may read once, before its loop. The compiler cannot hoist
// it, since to it each call into the runtime may change anything.
#ifndef IE_LEGALITY_INVARIANTS_H
#define IE_LEGALITY_INVARIANTS_H

#include "legality/Body.h"

namespace ie {

Invariants findInvariants(const LoopInstance &loop, const Sharing &sharing,
                          const Body &body, EffectAnalysis &effects);

/// One that holds all of `lvalue`.
std::optional<Extent> findExtent(const clang::Expr &lvalue,
                                 const Sharing &sharing, const Unit &unit);

} // namespace ie

#endif

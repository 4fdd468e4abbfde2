// Spells the scope guards that hold flags.
#ifndef IE_FLAGS_GUARDS_H
#define IE_FLAGS_GUARDS_H

#include "edits/Wrap.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace ie {

struct Outline;
struct Placement;

/// The text to put in a guard's block: `stmt`, and the pragmas that belong to
/// it. None where no guard can stand.
std::optional<clang::SourceRange>
guardRange(const Unit &unit, const clang::FunctionDecl &function,
           const clang::Stmt &stmt);

/// The guards of the placement that stand in this unit.
std::vector<Wrap> editGuards(const Unit &unit, const Outline &outline,
                             const Placement &placement);

} // namespace ie

#endif

// Finds, for an access in a loop, an array address that is known before the
// loop.
#ifndef IE_LEGALITY_ANCHORS_H
#define IE_LEGALITY_ANCHORS_H

#include "legality/Directive.h"

namespace ie {

/// The tokens of a variable that is set before the loop, or of a member of one
/// or of `this`, if they can be spelled there.
std::optional<TokenRange> nameBeforeLoop(const clang::Expr &expr,
                                         const Sharing &sharing,
                                         const Unit &unit);

/// An anchor names only variables and their members, so evaluating it cannot
/// fault, even if the loop runs zero times over null or dangling pointers. With
/// `mayBeOwner` it may be an object that merely leads to the array.
std::optional<Anchor> findAnchor(const clang::Expr &access, const Frame &frame,
                                 const Sharing &sharing,
                                 EffectAnalysis &effects, bool mayBeOwner);

} // namespace ie

#endif

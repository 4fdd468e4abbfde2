// What the names in a lambda's body stand for, in a call of it.
#pragma once

#include "analysis/Place.h"

namespace ie {

struct Capture {
  const clang::FieldDecl *field; ///< Of the closure.
  /// What it was initialised from, and in which frame. Null unless the code in
  /// question made the closure itself.
  const clang::Expr *value = nullptr;
  const Frame *maker = nullptr;
};

/// True for a name, in a called function, of another function's variable.
bool isCaptured(const clang::VarDecl &variable, const Frame &frame);

/// Of `variable`, or with null of `this`. None if the closure does not hold it.
std::optional<Capture> captureOf(const clang::VarDecl *variable,
                                 const Frame &frame);

/// The object that `value` is a trivial copy of; null if it is no such copy.
const clang::Expr *originalOf(const clang::Expr &value);

} // namespace ie

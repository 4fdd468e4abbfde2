// Keeps "no irregular access" true of the code that no executor can enter.
#pragma once

#include "body/Body.h"

namespace ie {

/// A call of `body` that may make an irregular access of which no reader has
/// heard: in a constructor, a virtual method, a callback or the library.
const clang::Stmt *findUnreachedAccess(const Body &body);

} // namespace ie

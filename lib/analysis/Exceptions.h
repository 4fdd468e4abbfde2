// Whether a unit has a use of its own for the C++ library's unwinding.
#pragma once

namespace ie {

struct Unit;

/// True for C++ in which none of the user's code throws, catches, terminates or
/// has an object to destroy. Such a unit may be linked into a C program.
bool needsNoCxxLibrary(const Unit &unit);

} // namespace ie

// A program and each of its libraries may have a copy of the runtime. The first
// that was loaded is the host, and the others pass every call on to it, so that
// the process has one state. They find it by an ELF note, which works however
// symbols are hidden or libraries are opened.
#pragma once

#include "host/Own.h"
#include <cstddef>

namespace ie {

/// What a copy's note leads to. Other releases read it too.
struct Copy {
  size_t bytes;
  /// Inline code and the host must agree on the exported variables, of which
  /// this is one. Where they cannot, remote loops run as written.
  const void *variables;
  void (*noteOtherVariables)();
#define IE_ENTRY(name, parameters) decltype(&::name) name;
#include "host/Entries.def"
};

struct LoadedCopy {
  const Copy *copy = nullptr;
  const char *file = ""; ///< Empty for the program itself.
};
/// The first that has at least `bytes` of entries, if any.
LoadedCopy findCopy(size_t bytes);

/// True if this copy keeps the process's state.
bool isHost();
/// False if some copy has variables of its own.
bool sharesVariables();

} // namespace ie

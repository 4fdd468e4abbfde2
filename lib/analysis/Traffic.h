// What code asks of MPI or OpenSHMEM, with all that it calls. Holds no AST
// pointers.
#pragma once

#include <cstdint>
#include <set>

namespace ie {

struct Traffic {
  enum : unsigned {
    Gets = 1,
    Updates = 2,
    UsesShmem = 4,
    UsesMpi = 8,
    NeedsFlush = 16, ///< It has an MPI_Get.
    Flushes = 32,    ///< At the origin, at least.
    FlushesTarget = 64,
    MayNotCommute = 128, ///< It has an accumulate that may not be a sum.
  };
  unsigned does = 0;
  /// The texts that hold its accesses, and its flushes of targets. A text is a
  /// unit or an inline function. The linker may take any of them from a build
  /// that lacks the shims.
  std::set<uint64_t> accessTexts, flushTexts;

  bool has(unsigned bits) const { return (does & bits) == bits; }
  bool accesses() const { return does & (Gets | Updates); }
  Traffic &operator|=(const Traffic &other) {
    does |= other.does;
    accessTexts.insert(other.accessTexts.begin(), other.accessTexts.end());
    flushTexts.insert(other.flushTexts.begin(), other.flushTexts.end());
    return *this;
  }
};

} // namespace ie

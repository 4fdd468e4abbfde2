// What merging needs to know of an operator and a type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ie/scatter.h>

namespace ie {

/// To drain is to combine each partial result into its element, and leave the
/// identity in its place. An element whose partial result is the identity is
/// neither read nor written: it may be unmapped, or someone else's.
struct Algebra {
  size_t size;
  uint64_t identity; ///< In the first `size` bytes.
  /// False for a product of reals: factors alone can overflow or vanish where
  /// the element, in any order, does not.
  bool hasPartials;
  void (*fill)(void *partials, size_t bytes);
  void (*negate)(void *partial);
  void (*drain)(void *elements, void *partials, size_t bytes);
  void (*drainAtomically)(void *elements, void *partials, size_t bytes);
  /// Combines the entries of a bin into their segment.
  void (*applyBinned)(void *segment, ie_cursor entries);
  void (*applyBinnedAtomically)(void *segment, ie_cursor entries);
  /// Combines each entry's value into the memory at its address.
  void (*applyQueued)(const ie_queued *entries, size_t count);
};

/// `kind` is as in <ie/scatter.h>.
const Algebra &algebraOf(int kind);

} // namespace ie

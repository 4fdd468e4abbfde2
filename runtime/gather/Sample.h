// What a probe learns from the first loads through one expression.
#pragma once

#include "Memory.h"

namespace ie {

class Sample {
public:
  static constexpr unsigned length = 4096;

  explicit Sample(unsigned wanted = length) : wanted(wanted) {}
  unsigned size() const { return count; }
  unsigned jumpCount() const { return jumps; }

  /// False once the sample is complete.
  bool add(uintptr_t at) {
    if (!count)
      first = at;
    hash = (hash ^ (at - first)) * 0x9e3779b97f4a7c15U + 1;
    hull = hull.joined({at, at + 1});
    // The hardware fetches a line that follows a recent one by itself.
    const auto line = uint32_t(at / cacheLine);
    jumps += !isRecent(line) && !isRecent(line - 1);
    recent[placeOf(line)] = line;
    return ++count < wanted;
  }

  /// Equal for equal patterns, wherever the array is. Never 0.
  uint64_t signature() const { return hash | 1; }
  /// The loads jump about in more memory than a core's cache holds.
  bool isScattered() const {
    return jumps > count / loadsPerJump &&
           hull.size() > cachesToMiss * coreCacheBytes();
  }
  /// Probably too much for the shared cache as well.
  bool isVast() const { return hull.size() > cachesIfVast * coreCacheBytes(); }

private:
  /// Rarer jumps hide behind the loads between them.
  static constexpr unsigned loadsPerJump = 4;
  /// In a core's caches: from where most loads miss it, and the shared one too.
  static constexpr size_t cachesToMiss = 2, cachesIfVast = 8;
  static constexpr unsigned recentBits = 10;
  static uint32_t placeOf(uint32_t line) {
    return line * 0x9e3779b1U >> (32 - recentBits);
  }
  bool isRecent(uint32_t line) const { return recent[placeOf(line)] == line; }

  uint32_t recent[1U << recentBits] = {};
  unsigned wanted, count = 0, jumps = 0;
  uintptr_t first = 0;
  uint64_t hash = 0;
  Range hull;
};

} // namespace ie

// IE_STRATEGY=erratic, for testing. Slices are cut by timings and stakes, so
// here both are random: short loops seem long, and trials win and lose by
// chance.
#pragma once

#include <atomic>
#include <cstdint>

namespace ie::erratic {

inline std::atomic<bool> isOn;

/// 1, 2, 4 and so on up to 32, and now and then 8,192.
inline uint64_t factor() {
  static std::atomic<uint64_t> calls;
  uint64_t bits =
      calls.fetch_add(0x9e3779b97f4a7c15, std::memory_order_relaxed);
  bits = (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9;
  return uint64_t(1) << (bits >> 58 ? (bits >> 40) % 6 : 13);
}

inline double time() {
  static std::atomic<uint64_t> ticks;
  const uint64_t leap = factor();
  return 1e-3 * double(ticks.fetch_add(leap, std::memory_order_relaxed) + leap);
}

inline double stake(double originalSeconds) {
  return double(factor() * factor()) * (originalSeconds / 64 + 1e-3);
}

/// So that small arrays exceed it.
constexpr unsigned cacheBytes = 64;

} // namespace ie::erratic

// The IE_* environment variables.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ie {

enum class Strategy : uint8_t {
  Original,
  Buffer,
  Owner,
  Private,
  Binning,
  Balance,
  Prefetch,
  Replica,
  Stream,
  Ordered, ///< Deterministic mode; IE_STRATEGY cannot name it.
};
constexpr size_t strategyCount = size_t(Strategy::Ordered) + 1;
const char *nameOf(Strategy strategy);

enum class CallPathMode : uint8_t { Auto, Flags, Valid, Invalid, Random };

struct Settings {
  enum class Choice : uint8_t { Auto, AnyExecutor, Forced };
  Choice choice = Choice::Auto;
  Strategy forced = Strategy::Original;
  CallPathMode callPath = CallPathMode::Auto;
  bool deterministic = false;
  size_t memoryLimit = 0;
  const char *statistics = nullptr; ///< The pattern of the file's name.
};

/// Read once, on first use. A bad value gets one warning and the default.
const Settings &settings();

} // namespace ie

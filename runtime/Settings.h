// The IE_* environment variables.
#pragma once

#include "Strategy.h"
#include <optional>

namespace ie {

struct Settings {
  enum class Choice : uint8_t { Auto, AnyExecutor, Forced };
  Choice choice = Choice::Auto;
  Strategy forced = Strategy::Original;
  bool deterministic = false;
  std::optional<size_t> memoryLimit;
  const char *statistics = nullptr; ///< The pattern of the file's name.
  const char *only =
      nullptr; ///< FILE:LINE, where FILE may lack its directories.

  /// True if that names another loop than this.
  bool excludes(const char *file, unsigned line) const;
};

/// Read once, on first use. A bad value gets one warning and the default.
const Settings &settings();

} // namespace ie

// IE_CALL_PATH. It is read apart from the other settings, so that the flags
// link on their own.
#pragma once

#include "Environment.h"
#include <atomic>
#include <pthread.h>

namespace ie {

enum class CallPathMode : unsigned char {
  Auto,
  Flags,
  Valid,
  Invalid,
  Random,
  Unread
};

inline CallPathMode callPathMode() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  static std::atomic<CallPathMode> mode{CallPathMode::Unread};
  if (mode == CallPathMode::Unread)
    pthread_once(&once, [] {
      mode = CallPathMode(choose(
          "IE_CALL_PATH", {"auto", "flags", "valid", "invalid", "random"}));
    });
  return mode;
}

} // namespace ie

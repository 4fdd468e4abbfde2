// Reading one environment variable.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace ie {

/// Null if the variable is unset or empty.
inline const char *valueOf(const char *variable) {
  const char *value = std::getenv(variable);
  return value && *value ? value : nullptr;
}

/// The position of the variable's value in `names`; the first is the default.
template <size_t count>
size_t choose(const char *variable, const char *const (&names)[count]) {
  const char *value = valueOf(variable);
  if (!value)
    return 0;
  char valid[256];
  int length = 0;
  for (size_t i = 0; i < count; ++i) {
    if (!names[i])
      continue;
    if (std::strcmp(value, names[i]) == 0)
      return i;
    length += std::snprintf(valid + length, sizeof valid - length, "%s%s",
                            i ? ", " : "", names[i]);
  }
  std::fprintf(stderr, "ie: warning: ignoring %s=%s; valid values: %s\n",
               variable, value, valid);
  return 0;
}

} // namespace ie

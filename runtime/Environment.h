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

/// True if `value` is `name`, but for its case and the spaces around it.
inline bool spells(const char *value, const char *name) {
  const char *const spaces = " \t\r\n";
  value += std::strspn(value, spaces);
  // Not by the locale, in which `I` may have another small letter.
  for (; *name; ++name, ++value)
    if ((*value >= 'A' && *value <= 'Z' ? *value - 'A' + 'a' : *value) != *name)
      return false;
  return !value[std::strspn(value, spaces)];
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
    if (spells(value, names[i]))
      return i;
    length += std::snprintf(valid + length, sizeof valid - length, "%s%s",
                            i ? ", " : "", names[i]);
  }
  std::fprintf(stderr, "ie: warning: ignoring %s=%s; valid values: %s\n",
               variable, value, valid);
  return 0;
}

} // namespace ie

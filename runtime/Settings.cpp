#include "Settings.h"
#include "Environment.h"
#include "Erratic.h"
#include <atomic>
#include <pthread.h>
#include <unistd.h>

namespace ie {
namespace {

Settings current;
std::atomic<bool> isRead;

/// Such as `512M`, `1.5 GB` or `2gib`. All units are powers of 1024.
std::optional<size_t> parseSize(const char *text) {
  const auto isDigit = [](char c) { return '0' <= c && c <= '9'; };
  constexpr size_t thousandths = 1000;
  text += std::strspn(text, " \t\r\n");
  if (!isDigit(*text))
    return std::nullopt;
  size_t whole = 0, fraction = 0;
  for (; isDigit(*text); ++text)
    if (__builtin_mul_overflow(whole, 10, &whole) ||
        __builtin_add_overflow(whole, *text - '0', &whole))
      return std::nullopt;
  if (*text == '.' && isDigit(text[1]))
    for (size_t weight = thousandths; isDigit(*++text);)
      fraction += (weight /= 10) * size_t(*text - '0');
  constexpr const char *units[][3] = {{"", "b", "bytes"},
                                      {"k", "kb", "kib"},
                                      {"m", "mb", "mib"},
                                      {"g", "gb", "gib"},
                                      {"t", "tb", "tib"}};
  int shift = 0;
  for (const auto &names : units) {
    for (const char *name : names)
      if (spells(text, name) && whole < SIZE_MAX >> shift)
        return (whole << shift) + (fraction << shift) / thousandths;
    shift += 10;
  }
  return std::nullopt;
}

std::optional<size_t> readMemoryLimit() {
  const char *value = valueOf("IE_MEMORY_LIMIT");
  const std::optional<size_t> limit = value ? parseSize(value) : std::nullopt;
  if (value && !limit)
    std::fprintf(stderr,
                 "ie: warning: ignoring IE_MEMORY_LIMIT=%s; valid values: a "
                 "number of bytes, with K, M, G or T if wanted, such as 512M\n",
                 value);
  return limit;
}

void read() {
  constexpr size_t firstStrategyName = 3;
  const char *strategyNames[firstStrategyName + 2 * strategyCount] = {
      "auto", "executor", "erratic"};
  for (size_t i = 0; i < strategyCount; ++i)
    if (const Row &row = rowOf(Strategy(i)); row.applies) {
      strategyNames[firstStrategyName + 2 * i] = row.name;
      strategyNames[firstStrategyName + 2 * i + 1] = row.alias;
    }
  const size_t strategy = choose("IE_STRATEGY", strategyNames);
  if (strategy >= firstStrategyName) {
    current.choice = Settings::Choice::Forced;
    current.forced = Strategy((strategy - firstStrategyName) / 2);
  } else {
    erratic::isOn = strategy == 2;
    current.choice =
        strategy == 1 ? Settings::Choice::AnyExecutor : Settings::Choice::Auto;
  }
  current.deterministic =
      choose("IE_DETERMINISTIC",
             {"0", "1", "false", "true", "no", "yes", "off", "on"}) %
      2;
  current.memoryLimit = readMemoryLimit();
  if (const char *pattern = valueOf("IE_STATS"))
    current.statistics = strdup(pattern);
  if (const char *place = valueOf("IE_ONLY"))
    current.only = strdup(place);
  isRead.store(true, std::memory_order_release);
}

} // namespace

bool Settings::excludes(const char *file, unsigned line) const {
  if (!only)
    return false;
  const char *const colon = std::strrchr(only, ':');
  if (!colon || std::strtoul(colon + 1, nullptr, 10) != line)
    return true;
  const size_t length = size_t(colon - only), whole = std::strlen(file);
  return length > whole ||
         std::memcmp(only, file + whole - length, length) != 0 ||
         (length < whole && file[whole - length - 1] != '/');
}

const Settings &settings() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (!isRead.load(std::memory_order_acquire))
    pthread_once(&once, read);
  return current;
}

} // namespace ie

#include "Settings.h"
#include "Environment.h"
#include "Erratic.h"
#include <atomic>
#include <cctype>
#include <cerrno>
#include <pthread.h>
#include <unistd.h>

namespace ie {
namespace {

Settings current;
std::atomic<bool> isRead;

std::optional<size_t> readMemoryLimit() {
  const char *value = valueOf("IE_MEMORY_LIMIT");
  if (!value)
    return std::nullopt;
  char *end = nullptr;
  const int programsErrno = errno;
  const size_t number = std::strtoull(value, &end, 10);
  errno = programsErrno;
  const char *const units = "KMGT";
  const char *unit = *end ? std::strchr(units, std::toupper(*end)) : nullptr;
  const int shift = unit ? 10 * int(unit - units + 1) : 0;
  if (std::isdigit(*value) && !end[unit ? 1 : 0] && number < SIZE_MAX >> shift)
    return number << shift;
  std::fprintf(
      stderr,
      "ie: warning: ignoring IE_MEMORY_LIMIT=%s; valid values: a whole "
      "number of bytes, with K, M, G or T if wanted, such as 512M\n",
      value);
  return std::nullopt;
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
  current.deterministic = choose("IE_DETERMINISTIC", {"0", "1"}) == 1;
  current.memoryLimit = readMemoryLimit();
  if (const char *pattern = valueOf("IE_STATS"))
    current.statistics = strdup(pattern);
  isRead.store(true, std::memory_order_release);
}

} // namespace

const Settings &settings() {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (!isRead.load(std::memory_order_acquire))
    pthread_once(&once, read);
  return current;
}

} // namespace ie

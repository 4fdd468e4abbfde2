// Each variable, one on each line, means what a plain model says. A bad one
// gets one warning and the default.
// RUN: source %S/Inputs/fuzz.sh
// RUN: seed stream 1 512M
// RUN: seed executor 0 18446744073709551614
// RUN: seed ' Owner' TRUE '1.5 GiB'
// RUN: seed auto '' 16777214t
// RUN: fuzz %s %build/lib/libie.a

// Included, to read the settings more than once in a process.
#include "Settings.cpp"
#include <algorithm>
#include <cassert>
#include <optional>
#include <regex>
#include <sstream>
#include <string>
#include <utility>

namespace {

std::optional<size_t> bytesIn(const std::string &text) {
  static const std::regex size(
      "([0-9]+)(\\.([0-9]+))?[ \t\r]*(|b|bytes|([kmgt])(|b|ib))");
  std::smatch parts;
  if (!std::regex_match(text, parts, size))
    return std::nullopt;
  const int shift =
      parts[5].matched ? 10 * int(std::string("kmgt").find(parts[5]) + 1) : 0;
  unsigned __int128 number = 0;
  for (const char digit : parts[1].str())
    if ((number = number * 10 + (digit - '0')) >= SIZE_MAX >> shift)
      return std::nullopt;
  const size_t thousandths = std::stoul((parts[3].str() + "000").substr(0, 3));
  return size_t(number << shift) + (thousandths << shift) / 1000;
}

bool isOneOf(const std::string &value,
             std::initializer_list<const char *> names) {
  return value.empty() || std::count(names.begin(), names.end(), value);
}

/// Reads the settings anew, and counts the lines of warning.
long readAgain() {
  char *text = nullptr;
  size_t length = 0;
  FILE *const original = std::exchange(stderr, open_memstream(&text, &length));
  ie::current = {};
  ie::read();
  std::fclose(std::exchange(stderr, original));
  const long lines = std::count(text, text + length, '\n');
  std::free(text);
  return lines;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  if (std::count(data, data + size, '\0'))
    return -1;
  std::istringstream lines(std::string(data, size));
  const auto set = [&](const char *variable) {
    std::string value;
    std::getline(lines, value);
    setenv(variable, value.c_str(), 1);
    for (char &letter : value)
      letter = char(std::tolower(static_cast<unsigned char>(letter)));
    const size_t first = value.find_first_not_of(" \t\r");
    return first == std::string::npos
               ? value
               : value.substr(first,
                              value.find_last_not_of(" \t\r") + 1 - first);
  };
  const std::string strategy = set("IE_STRATEGY"),
                    deterministic = set("IE_DETERMINISTIC"),
                    limit = set("IE_MEMORY_LIMIT");
  const bool forces =
      !strategy.empty() &&
      isOneOf(strategy,
              {"original", "buffer", "owner", "private", "binning", "balance",
               "prefetch", "replica", "stream", "reorder", "cache", "combine"});
  const int bad =
      !(forces || isOneOf(strategy, {"auto", "executor", "erratic"})) +
      !isOneOf(deterministic,
               {"0", "1", "false", "true", "no", "yes", "off", "on"}) +
      !(limit.empty() || bytesIn(limit));
  assert(readAgain() == bad);

  const ie::Settings &read = ie::settings();
  assert((read.choice == ie::Settings::Choice::Forced) == forces);
  assert(!forces || strategy == ie::rowOf(read.forced).name ||
         strategy == "replica");
  assert(read.deterministic ==
         (!deterministic.empty() &&
          isOneOf(deterministic, {"1", "true", "yes", "on"})));
  assert(read.memoryLimit == bytesIn(limit));
  return 0;
}

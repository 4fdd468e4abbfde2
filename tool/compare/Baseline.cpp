#include "compare/Baseline.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ie {
namespace {

using Number = Baseline::Number;
using Line = Baseline::Line;
using Lines = Baseline::Lines;
using Difference = Comparison::Difference;

constexpr double defaultTolerance = 1e-6;
/// Originals that differ by less have only rounded differently, and executors
/// may then be so many times as far off.
constexpr double mostRounding = 1e-5, roundingMargin = 100;

/// The length of the number that `text` starts with, or 0. Fortran's may have a
/// `D` for its exponent.
size_t numberLength(StringRef text) {
  size_t at = text.starts_with("-") || text.starts_with("+");
  const auto skipDigits = [&] {
    const size_t count = text.substr(at).take_while(isDigit).size();
    at += count;
    return count;
  };
  size_t digits = skipDigits();
  if (text.substr(at).starts_with(".") && at + 1 < text.size() &&
      isDigit(text[at + 1])) {
    ++at;
    digits += skipDigits();
  }
  const size_t mantissa = at;
  if (!digits || at == text.size() || !StringRef("eEdD").contains(text[at]))
    return digits ? at : 0;
  at += 1 + (text.substr(at + 1).starts_with("-") ||
             text.substr(at + 1).starts_with("+"));
  return skipDigits() ? at : mantissa;
}

/// By the unit after a number, or by the label since the number before it. A
/// coarse clock may give all original runs the same.
bool isTiming(StringRef label, StringRef after) {
  const std::string unit =
      after.ltrim(" \t([")
          .take_while([](char c) { return isAlpha(c) || c == '/'; })
          .lower();
  const auto isAbout = [](StringRef word) {
    return any_of(ArrayRef<StringRef>{"second", "elapsed", "flop", "speedup",
                                      "bandwidth", "throughput", "duration"},
                  [&](StringRef part) { return word.contains(part); }) ||
           is_contained({"time", "runtime", "walltime", "timing", "took", "sec",
                         "secs", "msec", "usec", "ms", "us", "ns"},
                        word);
  };
  // In `7 seconds 0.5`, the word may belong to either.
  const bool hasUnit = unit == "s" || isAbout(unit) ||
                       StringRef(unit).ends_with("b/s") ||
                       StringRef(unit).ends_with("/sec");
  const StringRef next =
      after.ltrim(" \t([").drop_front(unit.size()).ltrim(" \t");
  if (hasUnit && !numberLength(next) && !next.starts_with(":") &&
      !next.starts_with("="))
    return true;
  // Only the last word counts: `time step 7` is no timing.
  SmallVector<StringRef> words;
  const std::string small = label.lower();
  SplitString(small, words, " \t:=()[]_-\"'");
  if (!words.empty() &&
      is_contained({"s", "in", "was", "is", "taken"}, words.back()))
    words.pop_back();
  return !words.empty() && isAbout(words.back());
}

Line parseLine(StringRef text, size_t position, std::string &shape) {
  Line line = {text, position, 0, {}};
  size_t labelStart = 0;
  for (size_t at = 0; at < text.size();) {
    const StringRef rest = text.substr(at);
    if (isSpace(rest.front())) {
      ++at;
    } else if (const size_t length = numberLength(rest)) {
      std::string digits = rest.take_front(length).lower();
      std::replace(digits.begin(), digits.end(), 'd', 'e');
      line.numbers.push_back(
          {rest.take_front(length), std::strtold(digits.c_str(), nullptr),
           digits.find_first_of(".e") == std::string::npos,
           isTiming(text.slice(labelStart, at), rest.substr(length))});
      shape += "\n ";
      labelStart = at += length;
    } else {
      const size_t word =
          rest.take_while([](char c) { return isAlnum(c) || c == '_'; }).size();
      shape += (rest.take_front(std::max<size_t>(word, 1)) + " ").str();
      at += std::max<size_t>(word, 1);
      line.words += word > 0;
    }
  }
  return line;
}

/// The runtime's own messages are no part of the program's output.
Baseline::Shapes shapesOf(StringRef output) {
  Baseline::Shapes shapes;
  size_t position = 0;
  for (const StringRef text : split(output, '\n')) {
    std::string shape;
    const Line line = parseLine(text, ++position, shape);
    if (!shape.empty() && !text.starts_with("ie: note: ") &&
        !text.starts_with("ie: warning: "))
      shapes[shape].push_back(line);
  }
  return shapes;
}

/// Ranks and steps are integers, and so come first.
Lines sorted(Lines lines) {
  std::vector<std::pair<std::vector<long double>, size_t>> keys;
  for (const Line &line : lines) {
    keys.emplace_back(std::vector<long double>(), keys.size());
    for (const bool takesIntegers : {true, false})
      for (const Number &number : line.numbers)
        if (number.isInteger == takesIntegers && !number.isTiming)
          keys.back().first.push_back(number.value);
  }
  sort(keys);
  Lines result;
  for (const auto &[key, index] : keys)
    result.push_back(std::move(lines[index]));
  return result;
}

double distance(const Number &a, const Number &b) {
  if (a.text == b.text)
    return 0;
  // Long ones may differ beyond the digits of a real.
  if (a.value == b.value)
    return a.isInteger && b.isInteger && std::abs(a.value) > 1e18L ? 1e-19 : 0;
  const auto relative = double(std::abs(a.value - b.value) /
                               std::max(std::abs(a.value), std::abs(b.value)));
  return std::isnan(relative) ? 1 : relative;
}

void noteDifference(std::optional<Difference> &first, const Line *original,
                    const Line *optimized, double relative = 0) {
  const size_t position = (original ? original : optimized)->position;
  const auto textOf = [](const Line *line) {
    return line ? std::optional(line->text.str()) : std::nullopt;
  };
  if (!first || position < first->line)
    first = {"", position, textOf(original), textOf(optimized), relative};
}

} // namespace

Baseline::Baseline(std::vector<std::string> originals,
                   std::optional<double> tolerance)
    : texts(std::move(originals)), tolerance(tolerance) {
  std::map<std::string, std::vector<Lines>> byShape;
  for (const auto &[run, text] : enumerate(texts))
    for (auto &[shape, lines] : shapesOf(text)) {
      byShape[shape].resize(texts.size());
      byShape[shape][run] = std::move(lines);
    }
  std::vector<size_t> strayLines(texts.size());
  for (auto &[shape, runs] : byShape) {
    const auto hasOtherCount = [count = runs[0].size()](const Lines &lines) {
      return lines.size() != count;
    };
    if (any_of(runs, hasOtherCount)) {
      unsteady.insert(shape);
      if (any_of(runs, std::mem_fn(&Lines::empty)))
        for (const auto &[count, lines] : zip(strayLines, runs))
          count += lines.size();
      continue;
    }
    Orders &orders = steady[shape];
    orders.printed = learn(runs);
    transform(runs, runs.begin(), sorted);
    orders.sorted = learn(runs);
  }
  mostStrayLines = *max_element(strayLines);
}

double Baseline::toleranceOf(const Number &a, const Number &b) const {
  return tolerance.value_or(a.isInteger && b.isInteger ? 0 : defaultTolerance);
}

Baseline::Expectation Baseline::learn(ArrayRef<Lines> originals) const {
  Expectation expected = {originals[0], {}};
  for (const auto &[row, line] : enumerate(expected.lines)) {
    std::vector<double> &slack = expected.slack.emplace_back();
    for (const auto &[column, number] : enumerate(line.numbers)) {
      double spread = 0;
      for (const Lines &other : originals)
        spread = std::max(spread, distance(number, other[row].numbers[column]));
      const bool varies =
          spread >
          std::max(tolerance.value_or(0), number.isInteger ? 0 : mostRounding);
      expected.setAside += varies;
      slack.push_back(varies || number.isTiming ? INFINITY
                      : spread <= mostRounding  ? roundingMargin * spread
                                                : 0);
    }
  }
  return expected;
}

Baseline::Finding Baseline::compare(const Expectation &expected,
                                    const Lines &lines) const {
  Finding finding;
  for (const size_t row : seq(std::max(expected.lines.size(), lines.size()))) {
    const Line *original =
                   row < expected.lines.size() ? &expected.lines[row] : nullptr,
               *optimized = row < lines.size() ? &lines[row] : nullptr;
    if (!original || !optimized) {
      noteDifference(finding.first, original, optimized);
      break;
    }
    finding.compared += original->words;
    for (const auto &[a, b, slack] :
         zip(original->numbers, optimized->numbers, expected.slack[row])) {
      ++(std::isinf(slack) ? finding.setAside : finding.compared);
      if (distance(a, b) > std::max(slack, toleranceOf(a, b)))
        noteDifference(finding.first, original, optimized, distance(a, b));
    }
  }
  return finding;
}

/// The order under which the originals agree best counts. If they tie, either.
Baseline::Finding Baseline::compareShape(StringRef shape,
                                         const Lines &lines) const {
  const auto &[printed, inOrder] = steady.find(shape)->second;
  if (inOrder.setAside < printed.setAside)
    return compare(inOrder, sorted(lines));
  const Finding finding = compare(printed, lines);
  if (finding.first && inOrder.setAside == printed.setAside)
    if (const Finding other = compare(inOrder, sorted(lines)); !other.first)
      return other;
  return finding;
}

Baseline::Finding Baseline::compare(StringRef output) const {
  Shapes shapes = shapesOf(output);
  for (const auto &[shape, orders] : steady)
    shapes.try_emplace(shape);
  Finding all;
  Lines stray;
  for (const auto &[shape, lines] : shapes) {
    if (steady.count(shape)) {
      const Finding finding = compareShape(shape, lines);
      all.compared += finding.compared;
      all.setAside += finding.setAside;
      if (finding.first &&
          (!all.first || finding.first->line < all.first->line))
        all.first = finding.first;
      continue;
    }
    for (const Line &line : lines)
      all.setAside += line.words + line.numbers.size();
    if (!unsteady.count(shape))
      append_range(stray, lines);
  }
  sort(stray,
       [](const Line &a, const Line &b) { return a.position < b.position; });
  // A line that is missing has most likely become one that is new.
  if (all.first && !all.first->optimized) {
    const auto changed = find_if(stray, [&](const Line &line) {
      return line.position >= all.first->line;
    });
    if (changed != stray.end())
      all.first->optimized = changed->text.str();
  } else if (stray.size() > mostStrayLines) {
    noteDifference(all.first, nullptr, &stray.front());
  }
  return all;
}

} // namespace ie

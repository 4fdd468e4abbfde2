#include "compare/Baseline.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace ie {
namespace {

using Difference = Comparison::Difference;

constexpr double defaultTolerance = 1e-6;
/// Originals that differ by less have only rounded differently.
constexpr double mostRounding = 1e-5;
/// Executors may be so many times as far off as the originals are.
constexpr double margin = 100;

/// Ranks and steps are integers, and so come first.
Lines sorted(Lines lines) {
  std::vector<std::pair<std::vector<long double>, size_t>> keys;
  for (const Line &line : lines) {
    keys.emplace_back(std::vector<long double>(), keys.size());
    for (const bool takesIntegers : {true, false})
      for (const Number &number : line.numbers)
        if (number.isInteger == takesIntegers && !number.isCost)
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

/// No clock gives six digits alike in every run, whatever the label says.
bool isTooExactForCost(const Number &number) {
  const StringRef mantissa =
      number.text.take_until([](char c) { return isAlpha(c) || c == ':'; })
          .trim("+-0.");
  return !number.isInteger && count_if(mantissa, isDigit) >= 6;
}

/// No time or rate changes by as much as from 10 ns to a second.
bool isTooFarForCost(const Number &a, const Number &b) {
  const auto [small, large] =
      std::minmax(a, b, [](const Number &x, const Number &y) {
        return std::abs(x.value) < std::abs(y.value);
      });
  return std::abs(large.value) >
         1e8 * (std::abs(small.value) + small.lastPlace);
}

void keepFirst(std::optional<Difference> &first,
               const std::optional<Difference> &other) {
  if (other && (!first || other->line < first->line))
    first = other;
}

void note(std::optional<Difference> &first, const Line *original,
          const Line *optimized, double relative = 0) {
  const size_t position = (original ? original : optimized)->position;
  const auto textOf = [](const Line *line) {
    return line ? std::optional(line->text.str()) : std::nullopt;
  };
  if (!first || position < first->line)
    first = {"", position, textOf(original), textOf(optimized), relative};
}

} // namespace

void Baseline::Finding::add(const Finding &more) {
  compared += more.compared;
  setAside += more.setAside;
  differences += more.differences;
  keepFirst(certain, more.certain);
  keepFirst(likely, more.likely);
  keepFirst(doubt, more.doubt);
}

Baseline::Baseline(ArrayRef<std::string> originals,
                   std::optional<double> tolerance)
    : masks(originals), tolerance(tolerance) {
  for (const std::string &text : originals)
    texts.push_back(masks.apply(text));
  std::map<std::string, std::vector<Lines>> byShape;
  for (const auto &[run, text] : enumerate(texts))
    for (auto &[shape, lines] : shapesOf(text)) {
      byShape[shape].resize(texts.size());
      byShape[shape][run] = std::move(lines);
    }
  std::vector<size_t> strayLines(texts.size());
  for (auto &[shape, runs] : byShape) {
    size_t shortest = SIZE_MAX, longest = 0;
    for (const Lines &lines : runs) {
      shortest = std::min(shortest, lines.size());
      longest = std::max(longest, lines.size());
    }
    for (const auto &[count, lines] : zip(strayLines, runs)) {
      count += shortest ? 0 : lines.size();
      lines.resize(shortest);
    }
    if (shortest != longest) {
      unsteady[shape] = {learn(runs), longest};
      continue;
    }
    Orders &orders = steady[shape];
    orders.printed = learn(runs);
    transform(runs, runs.begin(), sorted);
    orders.sorted = learn(runs);
  }
  mostStrayLines = *max_element(strayLines);
}

/// The least change may turn the last digit that is printed.
bool Baseline::isTolerated(const Number &a, const Number &b) const {
  const double relative = distance(a, b);
  if (tolerance || (a.isInteger && b.isInteger))
    return relative <= tolerance.value_or(0);
  return relative <= defaultTolerance ||
         (relative <= 10 * mostRounding &&
          std::abs(a.value - b.value) <
              1.5 * std::min(a.lastPlace, b.lastPlace));
}

Baseline::Expectation Baseline::learn(ArrayRef<Lines> originals) const {
  Expectation expected = {originals[0], {}};
  for (const auto &[row, line] : enumerate(expected.lines)) {
    std::vector<Range> &ranges = expected.ranges.emplace_back();
    for (const auto &[column, number] : enumerate(line.numbers)) {
      Range range = {number.value, number.value, 0};
      double spread = 0;
      for (const Lines &lines : originals) {
        const Number &other = lines[row].numbers[column];
        spread = std::max(spread, distance(number, other));
        range.least = std::min(range.least, other.value);
        range.most = std::max(range.most, other.value);
      }
      const bool varies =
          spread >
          std::max(tolerance.value_or(0), number.isInteger ? 0 : mostRounding);
      expected.setAside += varies;
      if (varies || (number.isCost && (spread || !isTooExactForCost(number))))
        range.slack = INFINITY;
      else if (spread <= mostRounding)
        range.slack = margin * spread;
      ranges.push_back(range);
    }
  }
  return expected;
}

Baseline::Finding Baseline::compare(const Expectation &expected,
                                    ArrayRef<Line> lines) const {
  Finding finding;
  for (const size_t row : seq(std::max(expected.lines.size(), lines.size()))) {
    const Line *original =
                   row < expected.lines.size() ? &expected.lines[row] : nullptr,
               *optimized = row < lines.size() ? &lines[row] : nullptr;
    if (!original || !optimized) {
      note(finding.certain, original, optimized);
      break;
    }
    finding.compared += original->words;
    for (const auto &[a, b, range] :
         zip(original->numbers, optimized->numbers, expected.ranges[row])) {
      const bool isSetAside = std::isinf(range.slack);
      ++(isSetAside ? finding.setAside : finding.compared);
      if (isTolerated(a, b))
        continue;
      const long double width = range.most - range.least;
      const bool isFar = b.value < range.least - margin * width ||
                         b.value > range.most + margin * width;
      if (distance(a, b) > range.slack) {
        ++finding.differences;
        note(finding.certain, original, optimized, distance(a, b));
      } else if (isSetAside && isFar && !(a.isCost && width > 0)) {
        note(isTooFarForCost(a, b) ? finding.likely : finding.doubt, original,
             optimized, distance(a, b));
      }
    }
  }
  return finding;
}

/// The order under which the originals agree best counts. If they tie, that
/// with fewer differences does.
Baseline::Finding Baseline::compare(const Orders &orders,
                                    const Lines &lines) const {
  if (orders.sorted.setAside < orders.printed.setAside)
    return compare(orders.sorted, sorted(lines));
  const Finding finding = compare(orders.printed, lines);
  if (finding.certain && orders.sorted.setAside == orders.printed.setAside)
    if (const Finding other = compare(orders.sorted, sorted(lines));
        other.differences < finding.differences)
      return other;
  return finding;
}

Baseline::Finding Baseline::compare(const Series &series,
                                    const Lines &lines) const {
  Expectation start = series.start;
  const size_t shortest = start.lines.size();
  start.lines.resize(std::min(shortest, lines.size()));
  Finding finding = compare(start, ArrayRef(lines).take_front(shortest));
  keepFirst(finding.likely, std::exchange(finding.certain, std::nullopt));
  for (const Line &line : drop_begin(lines, start.lines.size()))
    finding.setAside += line.words + line.numbers.size();
  if (shortest && lines.size() > 2 * series.longest)
    note(finding.doubt, nullptr, &lines.back());
  else if (2 * lines.size() < shortest)
    note(finding.doubt, &series.start.lines.back(), nullptr);
  return finding;
}

Baseline::Finding Baseline::compare(StringRef output) const {
  const std::string masked = masks.apply(output);
  Shapes shapes = shapesOf(masked);
  Finding all;
  for (const auto &[shape, orders] : steady)
    all.add(compare(orders, std::exchange(shapes[shape], {})));
  for (const auto &[shape, series] : unsteady)
    all.add(compare(series, std::exchange(shapes[shape], {})));
  const Lines stray = inPrintedOrder(shapes);
  for (const Line &line : stray)
    all.setAside += line.words + line.numbers.size();
  // A line that is missing has most likely become one that is new.
  if (all.certain && !all.certain->optimized) {
    const auto changed = find_if(stray, [&](const Line &line) {
      return line.position >= all.certain->line;
    });
    if (changed != stray.end())
      all.certain->optimized = changed->text.str();
  } else if (stray.size() > mostStrayLines) {
    note(all.certain, nullptr, &stray.front());
  }
  return all;
}

} // namespace ie

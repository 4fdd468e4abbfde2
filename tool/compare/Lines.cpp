#include "compare/Lines.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <cmath>

using namespace llvm;

namespace ie {
namespace {

using Fields = SmallVector<StringRef>;

Fields fieldsOf(StringRef text, StringRef separators = " \t\r,;|") {
  Fields fields;
  SplitString(text, fields, separators);
  return fields;
}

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

/// The same for a clock's reading: `1:02:03`, `2:03.45elapsed` or `2m3.456s`.
size_t clockLength(StringRef text) {
  static const Regex clock("^[0-9]+(:[0-5][0-9]:[0-5][0-9]([.,][0-9]+)?|"
                           ":[0-9.]+elapsed|(h[0-9]+)?m[0-9.,]+s)");
  constexpr size_t longest = 32;
  const StringRef rest = text.drop_while(isDigit);
  Fields match;
  return !rest.empty() && StringRef(":hm").contains(rest.front()) &&
                 clock.match(text.take_front(longest), &match)
             ? match[0].size()
             : 0;
}

Number numberOf(StringRef text, bool isCost) {
  std::string digits = text.lower();
  std::replace(digits.begin(), digits.end(), 'd', 'e');
  const auto [mantissa, exponent] = StringRef(digits).split('e');
  const long double power = std::strtold(exponent.str().c_str(), nullptr) -
                            mantissa.split('.').second.size();
  return {text, std::strtold(digits.c_str(), nullptr), std::pow(10.0L, power),
          digits.find_first_of(".e") == std::string::npos, isCost};
}

/// Programs choose among these by the size of the number.
bool isUnitOfCost(StringRef word) {
  return is_contained({"s", "sec", "secs", "second", "seconds", "ms", "msec",
                       "us", "µs", "μs", "usec", "ns", "kb", "mb", "gb", "kib",
                       "mib", "gib"},
                      word);
}

bool namesCost(StringRef word) {
  return any_of(ArrayRef<StringRef>{"second", "elapsed", "flop", "speedup",
                                    "bandwidth", "throughput", "duration"},
                [&](StringRef part) { return word.contains(part); }) ||
         word.ends_with("/s") || word.ends_with("/sec") ||
         (word != "s" && isUnitOfCost(word)) ||
         is_contained({"time", "runtime", "walltime", "timing", "took", "wall",
                       "cpu", "rss", "memory", "maxresident"},
                      word);
}

/// Only the last word counts: `time step 7` is no timing.
bool isLabelOfCost(StringRef label) {
  const std::string small = label.lower();
  Fields words = fieldsOf(small, " \t:=()[]_-\"'");
  if (!words.empty() &&
      is_contained({"s", "in", "was", "is", "taken", "total", "used", "usage"},
                   words.back()))
    words.pop_back();
  return !words.empty() && namesCost(words.back());
}

/// The unit that `after` starts with, if it is a cost's. In `7 seconds 0.5`,
/// the word may belong to either number.
StringRef unitOfCost(StringRef after) {
  after = after.ltrim(" \t([");
  const StringRef unit = after.take_while(
      [](char c) { return isAlpha(c) || c == '/' || !isASCII(c); });
  const StringRef next = after.drop_front(unit.size()).ltrim(" \t");
  return (unit == "s" || namesCost(unit.lower())) && !numberLength(next) &&
                 !next.starts_with(":") && !next.starts_with("=")
             ? unit
             : "";
}

Line parseLine(StringRef text, size_t position, std::string &shape) {
  Line line = {text, position, 0, {}};
  size_t labelStart = 0;
  for (size_t at = 0; at < text.size();) {
    const StringRef rest = text.substr(at);
    if (isSpace(rest.front())) {
      ++at;
    } else if (const size_t clock = clockLength(rest),
               length = clock ? clock : numberLength(rest);
               length) {
      const StringRef after = rest.substr(length), unit = unitOfCost(after);
      const bool isShareOfCost = after.ltrim().starts_with("%") &&
                                 !line.numbers.empty() &&
                                 line.numbers.back().isCost;
      line.numbers.push_back(
          numberOf(rest.take_front(length),
                   clock || !unit.empty() || isShareOfCost ||
                       isLabelOfCost(text.slice(labelStart, at))));
      shape += "\n ";
      labelStart = at += length;
      if (isUnitOfCost(unit.lower()))
        at = size_t(unit.end() - text.begin());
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

/// In a table, a number's label is at the head of its column.
void labelColumns(Line &row, ArrayRef<StringRef> heads) {
  const Fields cells = fieldsOf(row.text);
  if (cells.size() == heads.size() && cells.size() > 1)
    for (const auto &[cell, head] : zip(cells, heads))
      if (isLabelOfCost(head))
        for (Number &number : row.numbers)
          number.isCost |= number.text.begin() == cell.begin();
}

std::vector<std::string> shapesOfFields(StringRef text) {
  std::vector<std::string> shapes;
  for (const StringRef field : fieldsOf(text))
    parseLine(field, 0, shapes.emplace_back());
  return shapes;
}

} // namespace

Shapes shapesOf(StringRef output) {
  Shapes shapes;
  Fields heads;
  size_t position = 0;
  for (const StringRef text : split(output, '\n')) {
    std::string shape;
    Line line = parseLine(text, ++position, shape);
    if (!line.numbers.empty())
      labelColumns(line, heads);
    else if (line.words)
      heads = fieldsOf(text);
    if (!shape.empty() && !text.starts_with("ie: note: ") &&
        !text.starts_with("ie: warning: "))
      shapes[shape].push_back(std::move(line));
  }
  return shapes;
}

Lines inPrintedOrder(const Shapes &shapes) {
  Lines all;
  for (const auto &[shape, lines] : shapes)
    append_range(all, lines);
  sort(all,
       [](const Line &a, const Line &b) { return a.position < b.position; });
  return all;
}

Masks::Masks(ArrayRef<std::string> originals) {
  std::map<std::string, size_t> runsByShape;
  for (const std::string &text : originals)
    for (const auto &[shape, lines] : shapesOf(text))
      if (++runsByShape[shape] == originals.size())
        commonShapes.insert(shape);

  std::vector<Lines> strays;
  for (const std::string &text : originals)
    if (strays.emplace_back(strayLinesOf(text)).size() != strays[0].size())
      return;
  for (const auto &[row, first] : enumerate(strays[0])) {
    std::vector<std::string> pattern = shapesOfFields(first.text);
    for (const Lines &lines : strays) {
      const std::vector<std::string> other = shapesOfFields(lines[row].text);
      if (other.size() != pattern.size())
        pattern.clear();
      for (const auto &[kept, shape] : zip(pattern, other))
        if (kept != shape)
          kept.clear();
    }
    patterns.insert(std::move(pattern));
  }
}

Lines Masks::strayLinesOf(StringRef output) const {
  Shapes shapes = shapesOf(output);
  for (const std::string &shape : commonShapes)
    shapes.erase(shape);
  return inPrintedOrder(shapes);
}

std::string Masks::apply(StringRef output) const {
  std::string masked;
  const char *copied = output.begin();
  for (const Line &line : patterns.empty() ? Lines() : strayLinesOf(output)) {
    const std::vector<std::string> shapes = shapesOfFields(line.text);
    const auto pattern = find_if(patterns, [&](const auto &each) {
      return std::equal(each.begin(), each.end(), shapes.begin(), shapes.end(),
                        [](StringRef kept, StringRef shape) {
                          return kept.empty() || kept == shape;
                        });
    });
    if (pattern == patterns.end())
      continue;
    const Fields fields = fieldsOf(line.text);
    for (const auto &[field, kept] : zip(fields, *pattern))
      if (kept.empty()) {
        masked.append(copied, field.begin()).append("…");
        copied = field.end();
      }
  }
  return masked.append(copied, output.end());
}

} // namespace ie

#include "report/Comparison.h"
#include "base/JsonText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ie {
namespace {

std::string mebibytes(uint64_t bytes) {
  return formatv("{0:f0} MiB", double(bytes) / (1 << 20));
}

void writeLoops(raw_ostream &out, const Comparison &comparison) {
  constexpr size_t mostShown = 10;
  out << "\n  Share    Gain  Strategy  Loop\n";
  for (const Comparison::Loop &loop :
       ArrayRef(comparison.loops).take_front(mostShown)) {
    out << formatv("{0,7:p0} {1,7:f2}  {2,-8}  {3} in {4}",
                   comparison.shareOf(loop), loop.gain(), loop.site.strategy,
                   printable(loop.place()), printable(loop.site.function));
    if (!loop.site.executor)
      out << " (" << loop.site.reason << ")";
    out << "\n";
  }
  if (comparison.loops.size() > mostShown)
    out << "  and " << comparison.loops.size() - mostShown
        << " shorter ones, which --json and --html list\n";
}

json::Object jsonOf(const Comparison::Side &side) {
  return json::Object{{"seconds", side.seconds}, {"peakBytes", side.peakBytes}};
}

json::Value jsonOf(const std::optional<std::string> &line) {
  return line ? json::Value(asUTF8(*line)) : nullptr;
}

json::Object jsonOf(const Comparison::Difference &difference) {
  return json::Object{{"stream", difference.stream},
                      {"line", difference.line},
                      {"original", jsonOf(difference.original)},
                      {"optimized", jsonOf(difference.optimized)},
                      {"loop", difference.loop.empty() ? json::Value(nullptr)
                                                       : difference.loop}};
}

} // namespace

std::string printable(StringRef line) {
  constexpr size_t longest = 400;
  std::string shown;
  for (const char c : asUTF8(line.take_front(longest)))
    shown += isASCII(c) && !isPrint(c) && c != '\t'
                 ? "\\x" + toHex(StringRef(&c, 1))
                 : std::string(1, c);
  return shown + (line.size() > longest ? "..." : "");
}

std::string duration(double seconds) {
  if (std::isnan(seconds))
    return "an unknown time";
  return std::abs(seconds) < 1 ? formatv("{0:f1} ms", seconds * 1000).str()
                               : formatv("{0:f2} s", seconds).str();
}

std::string describeSpeed(const Comparison &comparison) {
  std::string text = formatv(
      "Speed-up: {0:f2} ({1:f2} to {2:f2} in {3} pair{4}), from {5} to {6}.",
      comparison.speedup, comparison.lowest, comparison.highest,
      comparison.pairs, comparison.pairs == 1 ? "" : "s",
      duration(comparison.original.seconds),
      duration(comparison.optimized.seconds));
  if (comparison.isWithinNoise)
    text += " The difference is within the noise.";
  else if (comparison.speedup < 1)
    text += " It is slower with executors.";
  if (comparison.loops.empty())
    text += " No rewritten loop ran.";
  return text;
}

std::string describeMemory(const Comparison &comparison) {
  return formatv("Peak memory: {0} as written, {1} with executors.",
                 mebibytes(comparison.original.peakBytes),
                 mebibytes(comparison.optimized.peakBytes));
}

std::string describeOutputs(const Comparison &comparison) {
  if (const auto &difference = comparison.difference)
    return formatv(
        "The outputs differ, first at line {0} of {1}{2}:", difference->line,
        difference->stream,
        difference->relative > 0
            ? formatv(", by a relative {0:e1}", difference->relative).str()
            : "");
  std::string aside;
  if (comparison.setAside)
    aside = formatv(
        " Set aside, as timings or as varying between original runs: {0}.",
        comparison.setAside);
  if (const auto &doubt = comparison.doubt)
    aside += formatv(" Of those, line {0} of {1} is far from every original "
                     "run. Check that it is only a timing:",
                     doubt->line, doubt->stream);
  if (!comparison.compared)
    return "The program printed nothing that could be compared." + aside;
  return formatv("The outputs agree. Words and numbers compared: {0}.{1}",
                 comparison.compared, aside);
}

std::string showLines(const Comparison::Difference &difference) {
  const auto show = [](const std::optional<std::string> &line) {
    return line ? printable(*line) : "(no such line)";
  };
  return "  as written:     " + show(difference.original) +
         "\n  with executors: " + show(difference.optimized) + "\n";
}

std::string describeCause(const Comparison::Difference &difference) {
  constexpr double mostRounding = 1e-3;
  const std::string rounding =
      0 < difference.relative && difference.relative < mostRounding
          ? " Sums of reals in another order may differ by this much; "
            "--tolerance allows for it."
          : "";
  if (difference.needsNoLoop)
    return "No loop causes it: the outputs differ even when no executor runs." +
           rounding;
  if (difference.loop.empty())
    return "No loop causes it by itself, or not in every run." + rounding;
  return "The loop at " + printable(difference.loop) +
         " causes it. `// ie: off` before its pragma leaves it as written." +
         rounding;
}

void writeText(raw_ostream &out, const Comparison &comparison) {
  out << describeSpeed(comparison) << "\n"
      << describeMemory(comparison) << "\n"
      << describeOutputs(comparison) << "\n";
  if (comparison.difference)
    out << showLines(*comparison.difference)
        << describeCause(*comparison.difference) << "\n";
  if (comparison.doubt)
    out << showLines(*comparison.doubt);
  if (!comparison.loops.empty())
    writeLoops(out, comparison);
}

void writeJson(raw_ostream &out, const Comparison &comparison) {
  json::Array loops;
  for (const Comparison::Loop &loop : comparison.loops)
    loops.push_back(json::Object{{"file", loop.site.file},
                                 {"line", loop.site.line},
                                 {"function", loop.site.function},
                                 {"share", comparison.shareOf(loop)},
                                 {"gain", loop.gain()},
                                 {"strategy", loop.site.strategy},
                                 {"reason", loop.site.reason}});
  json::Object all{{"version", 1},
                   {"speedup", comparison.speedup},
                   {"agrees", !comparison.difference},
                   {"lowest", comparison.lowest},
                   {"highest", comparison.highest},
                   {"withinNoise", comparison.isWithinNoise},
                   {"pairs", comparison.pairs},
                   {"original", jsonOf(comparison.original)},
                   {"optimized", jsonOf(comparison.optimized)},
                   {"compared", comparison.compared},
                   {"setAside", comparison.setAside},
                   {"loops", std::move(loops)}};
  if (comparison.difference)
    all["difference"] = jsonOf(*comparison.difference);
  if (comparison.doubt)
    all["doubt"] = jsonOf(*comparison.doubt);
  out << formatv("{0:2}\n", json::Value(std::move(all)));
}

} // namespace ie

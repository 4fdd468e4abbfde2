#include "base/JsonText.h"
#include "report/Formats.h"
#include "report/Page.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace ie {
namespace {

/// All of the user's text enters the page through here.
std::string escaped(StringRef text) {
  std::string html;
  raw_string_ostream out(html);
  printHTMLEscaped(asUTF8(text), out);
  return html;
}

std::string shortPlace(const Position &position) {
  return sys::path::filename(position.file).str() + ":" + utostr(position.line);
}

/// A loop, with its statistics summed over processes.
struct Entry {
  const LoopReport *loop;
  SiteStatistics total = {};
  std::set<std::string> strategies = {}, reasons = {};

  bool ran() const { return !strategies.empty(); }

  StringRef verdictClass() const {
    if (!loop->refusal)
      return "rewritten";
    return is_contained({Reason::NoIrregularAccess, Reason::NotInstantiated},
                        loop->refusal->reason)
               ? "regular"
               : "refused";
  }

  void add(const SiteStatistics &site) {
    total.original += site.original;
    total.inspector += site.inspector;
    total.executor += site.executor;
    total.misses += site.misses;
    total.seconds += site.seconds;
    total.savedSeconds =
        (strategies.empty() ? 0 : total.savedSeconds) + site.savedSeconds;
    total.peakBytes = std::max(total.peakBytes, site.peakBytes);
    strategies.insert(site.strategy);
    if (!site.reason.empty())
      reasons.insert(site.reason);
  }
};

/// The build and the report may spell one file from different directories.
size_t commonTail(StringRef a, StringRef b) {
  size_t count = 0;
  for (auto i = sys::path::rbegin(a), j = sys::path::rbegin(b);
       i != sys::path::rend(a) && j != sys::path::rend(b) && *i == *j; ++i, ++j)
    ++count;
  return count;
}

/// The loops that took longest come first, then those that can be helped.
std::vector<Entry> rank(ArrayRef<LoopReport> loops,
                        ArrayRef<SiteStatistics> sites) {
  std::vector<Entry> entries;
  std::multimap<uint64_t, size_t> byLine;
  for (const LoopReport &loop : loops) {
    byLine.emplace(loop.position.line, entries.size());
    entries.push_back({&loop});
  }
  for (const SiteStatistics &site : sites) {
    Entry *best = nullptr;
    size_t longest = 0;
    for (const auto &[line, index] :
         make_range(byLine.equal_range(site.line))) {
      const size_t tail = commonTail(site.file, loops[index].position.file);
      // A template's loop has an entry for each lambda that it is given.
      if (tail > longest ||
          (best && tail == longest && site.function == loops[index].function))
        std::tie(best, longest) = std::pair(&entries[index], tail);
    }
    if (best)
      best->add(site);
  }
  const auto key = [](const Entry &entry) {
    return std::tuple(-entry.total.seconds, entry.verdictClass() == "regular",
                      entry.verdictClass() == "refused", entry.loop);
  };
  sort(entries,
       [&](const Entry &a, const Entry &b) { return key(a) < key(b); });
  return entries;
}

std::string verdictOf(const LoopReport &loop) {
  return loop.refusal ? textOf(loop.refusal->reason).name.str()
                      : escaped(loop.kind) + ", rewritten";
}

/// A chain of boxes, one a function, that ends at the parallel loop.
void drawPath(raw_ostream &out, const CallPathReport &path,
              const LoopReport &loop) {
  constexpr size_t letter = 8, padding = 20, arrow = 30, longestName = 48;
  std::string picture;
  size_t left = 1;
  const auto box = [&](StringRef style, StringRef name, StringRef detail) {
    if (left > 1)
      picture += formatv(R"(<path d="M{0} 23H{1}m-6 -5l6 5l-6 5"/>)",
                         left - arrow, left - 2);
    const std::string shown = name.size() > longestName
                                  ? "..." + name.take_back(longestName).str()
                                  : name.str();
    const size_t width =
        (std::max(shown.size(), detail.size()) * letter) + padding;
    picture += formatv(
        R"(<g class="{0}"><title>{1}</title><rect x="{2}" y="1" width="{3}" )"
        R"(height="44" rx="6"/><text x="{4}" y="20">{5}</text>)"
        R"(<text x="{4}" y="37">{6}</text></g>)",
        style, escaped(name), left, width, left + (width / 2), escaped(shown),
        escaped(detail));
    left += width + arrow;
  };
  for (const CallPathReport::Step &step : path.steps)
    box(step.structure.empty() ? "call" : "structure", step.function,
        (step.structure.empty() ? "" : step.structure + " at ") +
            shortPlace(step.position));
  box("target", "parallel loop", shortPlace(loop.position));

  out << formatv(R"(<figure class="{0}"><svg width="{1}" height="47" )"
                 R"(role="img" aria-label="Call path">{2}</svg>)"
                 "<figcaption>{3}</figcaption></figure>\n",
                 path.hasInvalidStructure ? "invalid"
                 : path.hasOuterLoop      ? "valid"
                                          : "unrepeated",
                 left - arrow + 1, picture, escaped(describe(path)));
}

void writeSource(raw_ostream &out, const LoopReport &loop) {
  const bool hasCause = loop.refusal && !loop.refusal->expression.empty() &&
                        loop.refusal->position.file == loop.position.file;
  unsigned number = loop.position.line;
  out << "<pre>";
  for (const StringRef line : split(loop.source, '\n')) {
    const bool isCause = hasCause && loop.refusal->position.line == number;
    out << formatv(R"(<span data-line="{0}"{1}>{2}</span>)", number++,
                   isCause ? R"( class="cause")" : "",
                   escaped(line.rtrim('\r')));
  }
  out << "</pre>\n";
}

void writeStatistics(raw_ostream &out, const Entry &entry) {
  const SiteStatistics &total = entry.total;
  out << "<p>Strategy: <b>" << escaped(join(entry.strategies, ", ")) << "</b>";
  if (!entry.reasons.empty())
    out << " (" << escaped(join(entry.reasons, "; ")) << ")";
  out << formatv(". It took {0} and saved {1}.</p>\n"
                 R"(<p class="faint">Executions: {2} original, {3} inspector, )"
                 "{4} executor. {5} misses. At most {6:f1} MiB.</p>\n",
                 duration(total.seconds), duration(total.savedSeconds),
                 total.original, total.inspector, total.executor, total.misses,
                 double(total.peakBytes) / (1 << 20));
}

void writeArticle(raw_ostream &out, const Entry &entry, size_t number) {
  const LoopReport &loop = *entry.loop;
  out << formatv(R"(<article id="loop{0}" class="{1}"><h3>{2} )"
                 R"(<span class="faint">{3}:{4}</span></h3>)"
                 R"(<p><b class="verdict">{5}</b>)",
                 number, entry.verdictClass(), escaped(loop.function),
                 escaped(loop.position.file), loop.position.line,
                 verdictOf(loop));
  if (loop.refusal) {
    const ReasonText text = textOf(loop.refusal->reason);
    out << ": " << escaped(text.message);
    if (!loop.refusal->expression.empty())
      out << ", at <code>" << escaped(loop.refusal->expression) << "</code>";
    out << ".</p><p>Advice: " << escaped(text.advice) << ".";
  }
  out << "</p>\n";
  if (entry.ran())
    writeStatistics(out, entry);
  if (!loop.source.empty())
    writeSource(out, loop);
  for (const CallPathReport &path : loop.paths)
    drawPath(out, path, loop);
  out << "</article>\n";
}

/// One for each class of verdict.
struct Section {
  StringLiteral name, label, heading;
};
constexpr Section sections[] = {
    {"rewritten", "rewritten", "Rewritten"},
    {"refused", "left as written", "Left as written, and why"},
    {"regular", "with nothing to gain", "Nothing to gain"}};

void writeTable(raw_ostream &out, ArrayRef<Entry> entries,
                const Section &section, bool isTimed) {
  isTimed &= section.name == "rewritten";
  const bool explains = section.name == "refused";
  out << formatv(
      R"(<section class="{0}"><h2>{1}</h2><div class="scroll">)"
      "<table><tr><th>Loop<th>Function<th>Verdict{2}",
      section.name, section.heading,
      isTimed ? R"(<th>Strategy<th class="number">Time<th class="number">Saved)"
      : explains ? "<th>Why"
                 : "");
  for (const auto &[number, entry] : enumerate(entries)) {
    if (entry.verdictClass() != section.name)
      continue;
    out << formatv("\n"
                   R"(<tr class="{0}"><td><a href="#loop{1}">{2}</a><td>{3})"
                   R"(<td class="verdict">{4})",
                   section.name, number,
                   escaped(shortPlace(entry.loop->position)),
                   escaped(entry.loop->function), verdictOf(*entry.loop));
    if (isTimed && entry.ran())
      out << formatv(R"(<td>{0}<td class="number">{1} <meter value="{2:e3}" )"
                     R"(max="{3:e3}"></meter><td class="number">{4})",
                     escaped(join(entry.strategies, ", ")),
                     duration(entry.total.seconds), entry.total.seconds,
                     entries.front().total.seconds,
                     duration(entry.total.savedSeconds));
    else if (isTimed)
      out << R"(<td colspan="3" class="faint">did not run)";
    else if (explains)
      out << "<td>" << escaped(textOf(entry.loop->refusal->reason).message);
  }
  out << "</table></div></section>\n";
}

size_t countIn(ArrayRef<Entry> entries, const Section &section) {
  return size_t(count_if(entries, [&](const Entry &entry) {
    return entry.verdictClass() == section.name;
  }));
}

void writeTile(raw_ostream &out, StringRef style, StringRef figure,
               StringRef label) {
  out << formatv(R"(<div class="{0}"><b>{1}</b>{2}</div>)", style, figure,
                 label);
}

void writeTotals(raw_ostream &out, ArrayRef<Entry> entries, bool isTimed,
                 const Comparison *comparison) {
  double saved = 0;
  for (const Entry &entry : entries)
    saved +=
        std::isnan(entry.total.savedSeconds) ? 0 : entry.total.savedSeconds;
  out << R"(<div class="totals">)";
  if (comparison) {
    const StringRef tone = comparison->isWithinNoise ? "unrepeated"
                           : comparison->speedup > 1 ? "valid"
                                                     : "invalid";
    writeTile(
        out, tone,
        duration(comparison->original.seconds - comparison->optimized.seconds),
        comparison->isWithinNoise ? "won, within the noise" : "won");
    writeTile(out, tone, formatv("{0:f2}", comparison->speedup).str(),
              "times as fast");
    if (comparison->difference)
      writeTile(out, "invalid", "differs", "the output");
    else if (comparison->doubt || !comparison->compared)
      writeTile(out, "unrepeated", "unsure", "of the output");
    else
      writeTile(out, "valid", "agrees", "the output");
  } else if (isTimed) {
    writeTile(out, saved < 0 ? "invalid" : "valid", duration(saved),
              "saved, in all processes");
  }
  for (const Section &section : sections)
    writeTile(out, section.name, utostr(countIn(entries, section)),
              section.label);
  out << "</div>\n";
}

void writeComparison(raw_ostream &out, const Comparison &comparison) {
  out << "<p><code>" << escaped(comparison.command) << "</code></p>\n<p>"
      << describeSpeed(comparison) << " " << describeMemory(comparison)
      << "</p>\n<p>" << describeOutputs(comparison) << "</p>\n";
  if (comparison.difference)
    out << "<pre>" << escaped(showLines(*comparison.difference))
        << "</pre>\n<p>" << escaped(describeCause(*comparison.difference))
        << "</p>\n";
  if (comparison.doubt)
    out << "<pre>" << escaped(showLines(*comparison.doubt)) << "</pre>\n";
  if (comparison.loops.empty())
    return;
  out << R"(<div class="scroll"><table><tr><th>Loop<th>Strategy)"
         R"(<th class="number">Share of the time<th class="number">Gain)";
  for (const Comparison::Loop &loop : comparison.loops)
    out << formatv("\n<tr><td>{0}<td>{1}"
                   R"(<td class="number">{2:p0}<td class="number">{3:f2})",
                   escaped(loop.place()), escaped(loop.site.strategy),
                   comparison.shareOf(loop), loop.gain());
  out << "</table></div>\n";
}

void writeUnits(raw_ostream &out, ArrayRef<UnitAsWritten> units) {
  out << R"(<section class="refused"><h2>Sources compiled as written</h2>)"
         R"(<div class="scroll"><table><tr><th>Source<th>Why)";
  for (const auto &[file, why] : units)
    out << "\n<tr><td>" << escaped(file) << "<td>" << escaped(why);
  out << "</table></div></section>\n";
}

} // namespace

void writeHtml(raw_ostream &out, const Report &report,
               ArrayRef<SiteStatistics> sites, const Comparison *comparison) {
  const std::vector<Entry> entries = rank(report.loops, sites);
  const bool isTimed = any_of(entries, std::mem_fn(&Entry::ran));

  out << pageHead << "<h1>Parallel loops</h1>";
  writeTotals(out, entries, isTimed, comparison);
  if (comparison)
    writeComparison(out, *comparison);
  if (!isTimed && !sites.empty())
    out << "<p>The statistics name none of these loops: they are from another "
           "program, or from older sources.</p>\n";
  else if (!isTimed && !comparison)
    out << "<p>Nothing was measured. <code>ie-compare --html</code> adds the "
           "time won.</p>\n";
  else if (comparison && all_of(report.loops, [](const LoopReport &loop) {
             return loop.source.empty();
           }))
    out << "<p>To see the loops that were left, and why, build and compare "
           "with "
           "<code>IE_REPORTS</code> set.</p>\n";

  for (const Section &section : sections)
    out << formatv(R"(<input type="checkbox" id="{0}" checked>)"
                   R"(<label for="{0}">{1}</label>)",
                   section.name, section.label);
  out << "\n<main>";
  for (const Section &section : sections) {
    if (countIn(entries, section))
      writeTable(out, entries, section, isTimed);
    if (section.name == "refused" && !report.unitsAsWritten.empty())
      writeUnits(out, report.unitsAsWritten);
  }
  out << "<h2>Each loop" << (isTimed ? ", the longest first" : "") << "</h2>\n";
  for (const auto &[number, entry] : enumerate(entries))
    writeArticle(out, entry, number);
  out << "</main>\n</html>\n";
}

} // namespace ie

#include "Statistics.h"
#include "Site.h"
#include "StatisticsFile.h"
#include "host/Host.h"
#include <cinttypes>
#include <cstdio>
#include <string_view>
#include <tuple>

namespace ie {
namespace {

/// The length of the UTF-8 character at `text`, or 0 if there is none.
size_t characterLength(const unsigned char *text) {
  const size_t length = *text < 0x80   ? 1
                        : *text < 0xc2 ? 0
                        : *text < 0xe0 ? 2
                        : *text < 0xf0 ? 3
                        : *text < 0xf5 ? 4
                                       : 0;
  for (size_t i = 1; i < length; ++i)
    if ((text[i] & 0xc0) != 0x80)
      return 0;
  return length;
}

void writeString(FILE *out, const char *key, const char *value) {
  std::fprintf(out, "\"%s\":\"", key);
  for (auto *at = reinterpret_cast<const unsigned char *>(value); *at;) {
    const size_t length = characterLength(at);
    if (!length || *at < ' ' || *at == '"' || *at == '\\')
      std::fprintf(out, "\\u%04x", *at++);
    else
      at += std::fwrite(at, 1, length, out) ? length : 1;
  }
  std::fputs("\",", out);
}

/// Without %f, whose decimal point is the locale's.
void writeSeconds(FILE *out, const char *key, int64_t nanoseconds) {
  constexpr int64_t second = 1000000000;
  std::fprintf(out, "\"%s\":%s%" PRId64 ".%09" PRId64 ",", key,
               nanoseconds < 0 ? "-" : "", std::abs(nanoseconds) / second,
               std::abs(nanoseconds) % second);
}

/// A loop in a header has a site for each way that it was rewritten. Each
/// lambda or functor that a template is given counts as a loop of its own.
auto placeOf(const Site &site) {
  return std::tuple(std::string_view(site.file), site.line,
                    std::string_view(site.function));
}

void writeLoop(FILE *out, Site *const *sites, size_t count) {
  const auto sum = [&](auto member) {
    int64_t total = 0;
    for (size_t i = 0; i < count; ++i)
      total += int64_t(sites[i]->counters.*member);
    return total;
  };
  const Site &site = **sites;
  std::fputs("{", out);
  writeString(out, "file", site.file);
  std::fprintf(out, "\"line\":%u,", site.line);
  writeString(out, "function", site.function);
  writeString(out, "kind", site.targets ? "scatter" : "gather");
  if (site.isRemote)
    std::fputs("\"remote\":true,", out);
  for (const auto &[key, member] : {std::pair("valid", &Counters::valid),
                                    {"original", &Counters::original},
                                    {"inspector", &Counters::inspector},
                                    {"executor", &Counters::executor},
                                    {"misses", &Counters::misses}})
    std::fprintf(out, "\"%s\":%" PRId64 ",", key, sum(member));
  writeString(out, "strategy", rowOf(site.counters.choice).name);
  writeString(out, "reason", describe(site.counters.motive));
  writeSeconds(out, "seconds", sum(&Counters::nanoseconds));
  if (!sum(&Counters::lacksSavings))
    writeSeconds(out, "savedSeconds", sum(&Counters::savedNanoseconds));
  if (settings().deterministic && site.targets && !site.isRemote)
    std::fprintf(out, "\"ordered\":%s,",
                 site.isNamedUnordered ? "false" : "true");
  std::fprintf(out, "\"mergedBytes\":%" PRId64 ",\"peakBytes\":%zu}",
               sum(&Counters::mergedBytes), site.account.peak.load());
}

bool writeAll(FILE *out) {
  Site *const first = firstSite();
  size_t count = 0;
  for (const Site *site = first; site; site = site->next)
    ++count;
  Array<Site *> sites;
  if (!sites.create(count))
    return false;
  for (Site *site = first; site; site = site->next)
    sites[--count] = site;
  std::sort(sites.begin(), sites.end(), [](const Site *a, const Site *b) {
    return placeOf(*a) < placeOf(*b);
  });

  std::fprintf(out, "{\"version\":1,\"peakBytes\":%zu,\"sites\":[",
               peakBufferBytes());
  for (size_t at = 0; at < sites.size(); at += count) {
    for (count = 1; at + count < sites.size() &&
                    placeOf(*sites[at]) == placeOf(*sites[at + count]);)
      ++count;
    std::fputs(at ? ",\n" : "\n", out);
    writeLoop(out, &sites[at], count);
  }
  std::fputs("\n]}\n", out);
  return !std::ferror(out);
}

/// The lowest priority runs last, after the program's static destructors.
[[gnu::destructor(101)]] void writeStatistics() {
  if (isHost() && settings().statistics)
    writeStatisticsFile(settings().statistics, /*replaces=*/true, writeAll);
}

} // namespace

void Counters::addWork(const Summary &summary) {
  misses += summary.misses;
  mergedBytes += summary.mergedBytes;
}

void Counters::addExecution(const Summary &summary, bool isValid,
                            double seconds) {
  ++(summary.step == Step::Original  ? original
     : summary.step == Step::Execute ? executor
                                     : inspector);
  valid += isValid;
  nanoseconds += int64_t(seconds * 1e9);
  savedNanoseconds += int64_t(summary.savedSeconds.value_or(0) * 1e9);
  if (!summary.savedSeconds)
    lacksSavings = true;
  if (summary.motive != Motive::InvalidPath) {
    choice = summary.choice;
    motive = summary.motive;
  }
}

} // namespace ie

#include "compare/Measure.h"
#include "base/Paths.h"
#include "compare/Baseline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace ie {
namespace {

template <class Range, class Value>
double medianOf(const Range &range, Value value) {
  std::vector<double> values;
  for (const auto &each : range)
    values.push_back(double(std::invoke(value, each)));
  sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Comparison::Side sideOf(ArrayRef<Run> runs) {
  return {medianOf(runs, &Run::seconds),
          uint64_t(medianOf(runs, &Run::peakBytes))};
}

void compareSpeed(ArrayRef<Run> originals, ArrayRef<Run> optimized,
                  Comparison &result) {
  result.original = sideOf(originals);
  result.optimized = sideOf(optimized);
  std::vector<double> ratios;
  for (const auto &[before, run, after] :
       zip(originals, optimized, originals.drop_front()))
    ratios.push_back(std::sqrt(before.seconds * after.seconds) / run.seconds);
  result.speedup = medianOf(ratios, [](double ratio) { return ratio; });
  result.lowest = *min_element(ratios);
  result.highest = *max_element(ratios);

  // A difference counts if every pair shows it, and it exceeds what the
  // originals differ by, and what starting a process varies by.
  constexpr double leastNoise = 0.03, startingSeconds = 2e-3;
  const auto [quickest, slowest] = std::minmax_element(
      originals.begin(), originals.end(),
      [](const Run &a, const Run &b) { return a.seconds < b.seconds; });
  const double noise =
      std::max({leastNoise, slowest->seconds / quickest->seconds - 1,
                startingSeconds / result.original.seconds});
  // One disturbed original does not hide what many pairs show clearly.
  constexpr double clearRatio = 1.25;
  constexpr size_t manyPairs = 5;
  const double weakest = std::max(result.lowest, 1 / result.highest);
  const bool isClear = ratios.size() >= manyPairs && weakest > clearRatio &&
                       quickest->seconds > 10 * startingSeconds;
  result.isWithinNoise =
      !isClear && (weakest <= 1 ||
                   std::max(result.speedup, 1 / result.speedup) <= 1 + noise);
}

using LoopKey = std::tuple<std::string, uint64_t, std::string>;

/// Ranks run side by side, so a loop takes as long as in the slowest.
std::map<LoopKey, SiteStatistics> loopsOf(const Run &run) {
  std::map<LoopKey, SiteStatistics> loops;
  for (const auto &[rank, sites] : run.ranks) {
    std::map<LoopKey, SiteStatistics> own;
    for (const SiteStatistics &site : sites)
      if (const auto [known, isNew] =
              own.try_emplace({site.file, site.line, site.function}, site);
          !isNew)
        known->second.seconds += site.seconds;
    for (const auto &[key, site] : own)
      if (site.seconds >= loops[key].seconds)
        loops[key] = site;
  }
  return loops;
}

std::vector<Comparison::Loop> compareLoops(ArrayRef<Run> originals,
                                           ArrayRef<Run> optimized) {
  std::map<LoopKey, std::vector<SiteStatistics>> before, after;
  for (auto [runs, loops] :
       {std::pair(originals, &before), {optimized, &after}})
    for (const Run &run : runs)
      for (const auto &[key, site] : loopsOf(run))
        (*loops)[key].push_back(site);
  std::vector<Comparison::Loop> loops;
  for (auto &[key, sites] : after) {
    sort(sites, [](const SiteStatistics &a, const SiteStatistics &b) {
      return a.seconds < b.seconds;
    });
    Comparison::Loop &loop =
        loops.emplace_back(Comparison::Loop{sites[sites.size() / 2]});
    if (before.count(key)) {
      loop.originalSeconds = medianOf(before[key], &SiteStatistics::seconds);
      if (loop.site.executor || loop.site.inspector)
        loop.site.savedSeconds = loop.originalSeconds - loop.site.seconds;
    }
  }
  sort(loops, [](const Comparison::Loop &a, const Comparison::Loop &b) {
    return std::tie(b.originalSeconds, a.site.file, a.site.line) <
           std::tie(a.originalSeconds, b.site.file, b.site.line);
  });
  return loops;
}

/// Both streams of the original runs.
class Outputs {
public:
  Outputs(ArrayRef<Run> originals, std::optional<double> tolerance)
      : output(textsOf(originals, &Run::output), tolerance),
        errors(textsOf(originals, &Run::errors), tolerance) {}

  Baseline::Finding compare(const Run &run) const {
    Baseline::Finding found = output.compare(textOf(run.output)),
                      more = errors.compare(textOf(run.errors));
    for (const auto kind :
         {&Baseline::Finding::certain, &Baseline::Finding::likely,
          &Baseline::Finding::doubt})
      if (found.*kind) {
        (found.*kind)->stream = "standard output";
        (more.*kind).reset();
      } else if (more.*kind) {
        (more.*kind)->stream = "standard error";
      }
    found.add(more);
    return found;
  }

private:
  static Words textsOf(ArrayRef<Run> runs, std::string Run::*file) {
    Words texts;
    for (const Run &run : runs)
      texts.push_back(textOf(run.*file));
    return texts;
  }

  const Baseline output, errors;
};

class Measurer {
public:
  explicit Measurer(const Plan &plan)
      : plan(plan), runner(plan.command, plan.timeoutSeconds) {
    // The user's own choice stands, unless it is to have no executors.
    if (StringRef(std::getenv("IE_STRATEGY"))
            .trim()
            .equals_insensitive("original"))
      withExecutors["IE_STRATEGY"] = "";
  }

  Expected<Comparison> measure() {
    const unsigned runs = 2 * plan.pairs + 1;
    for (unsigned number = 0; number < runs; ++number) {
      const bool isOriginal = number % 2 == 0;
      Expected<Run> done =
          run(formatv("{0}/{1}", number + 1, runs),
              isOriginal ? "as written" : "with executors",
              isOriginal ? Runner::Settings{{"IE_STRATEGY", "original"}}
                         : withExecutors);
      if (!done)
        return done.takeError();
      if (done->ranks.empty())
        return createStringError("'" + plan.command.front() +
                                 "' was not built with ie: it wrote no "
                                 "statistics. Compile and link it with "
                                 "ie-gcc, ie-g++ or ie-wrap, and let it end by "
                                 "`exit` or by returning");
      (isOriginal ? originals : optimized).push_back(std::move(*done));
    }

    Comparison result;
    result.command = join(plan.command, " ");
    result.pairs = plan.pairs;
    result.loops = compareLoops(originals, optimized);
    compareSpeed(originals, optimized, result);
    result.isWithinNoise |= result.loops.empty();
    if (Error error = compareOutputs(result))
      return error;
    return result;
  }

private:
  Error compareOutputs(Comparison &result) {
    const Outputs outputs(originals, plan.tolerance);
    Baseline::Finding found;
    bool isAlwaysLikely = true, isAlwaysFar = true;
    for (const Run &each : optimized) {
      found = outputs.compare(each);
      result.compared = found.compared;
      result.setAside = found.setAside;
      if ((result.difference = found.certain))
        return findCause(outputs, each, *result.difference);
      isAlwaysLikely &= found.likely.has_value();
      isAlwaysFar &= found.likely || found.doubt;
    }
    if (isAlwaysLikely) {
      result.difference = found.likely;
      return findCause(outputs, optimized.back(), *result.difference);
    }
    if (isAlwaysFar)
      result.doubt = found.likely ? found.likely : found.doubt;
    return Error::success();
  }

  Expected<Run> run(const std::string &count, const std::string &what,
                    const Runner::Settings &settings) {
    // The command's own output goes to files, so a line can wait for its end.
    errs() << "[" << count << "] " << what << ": ";
    Expected<Run> done = runner.run(settings);
    errs() << (done ? duration(done->seconds) : "stopped") << "\n";
    if (!done)
      return createStringError("'" + plan.command.front() + "', run " + what +
                               ", " + toString(done.takeError()));
    return done;
  }

  /// Runs with no loop's executors, and then with each loop's alone.
  Error findCause(const Outputs &outputs, const Run &differing,
                  Comparison::Difference &difference) {
    Words places = {"none"};
    for (const auto &[rank, sites] : differing.ranks)
      for (const SiteStatistics &site : sites)
        if (const std::string place = Comparison::Loop{site}.place();
            (site.executor || site.inspector) && !is_contained(places, place))
          places.push_back(place);
    for (const auto &[number, place] : enumerate(places)) {
      Runner::Settings settings = withExecutors;
      settings["IE_ONLY"] = place;
      Expected<Run> done =
          run(formatv("cause {0}/{1}", number + 1, places.size()),
              number ? "with only " + printable(place) : "with no executor",
              settings);
      if (!done && runner.isInterrupted())
        return done.takeError();
      // A run that fails now has differed too.
      if (const auto ended = expectedToStdOptional(std::move(done)))
        if (const auto found = outputs.compare(*ended);
            !found.certain && !found.likely)
          continue;
      difference.needsNoLoop = number == 0;
      difference.loop = number ? place : "";
      break;
    }
    return Error::success();
  }

  const Plan &plan;
  Runner runner;
  Runner::Settings withExecutors;
  std::vector<Run> originals, optimized;
};

} // namespace

Expected<Comparison> measure(const Plan &plan) {
  return Measurer(plan).measure();
}

} // namespace ie

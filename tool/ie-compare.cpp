// ie-compare -- COMMAND...: whether ie helps a program, and whether its output
// stays the same.
#include "base/Paths.h"
#include "compare/Measure.h"
#include "report/Formats.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <getopt.h>

using namespace ie;
using namespace llvm;

namespace {

constexpr const char *help = R"(usage: ie-compare [OPTIONS] -- COMMAND...

Runs a program that was built with ie, in turn with and without its executors,
and compares the times and what it prints. Exits with 0 if the outputs agree,
1 if they differ, and 2 if it could not compare.

  --pairs N            runs with executors (default: 5); one more is without
  --tolerance X        how far numbers may differ, relatively (default: 1e-6
                       for reals, and 0 for integers)
  --timeout SECONDS    give up on a run that takes longer
  --json               print the result as JSON
  --html FILE          write the report page, with these measurements
  --reports DIR        the build's reports, for that page (default: IE_REPORTS)
  --version, --help

  ie-compare -- ./solver input.txt
  ie-compare --html report.html -- mpirun -n 4 ./solver
)";

struct Options {
  Plan plan;
  std::string page; ///< "-" for standard output.
  std::string reports = StringRef(std::getenv("IE_REPORTS")).str();
  bool isJson = false, wantsHelp = false, wantsVersion = false;
};

/// Takes one result of getopt, which it found in `word`.
Error apply(Options &options, int key, StringRef word, StringRef value) {
  constexpr unsigned mostPairs = 10000;
  const auto expect = [&](bool isGood, StringRef what) {
    return isGood ? Error::success()
                  : createStringError(word.split('=').first + " takes " + what +
                                      ", not '" + value + "'");
  };
  Plan &plan = options.plan;
  switch (key) {
    // clang-format off
  case 'j': options.isJson = true; break;
  case 'H': options.page = value; break;
  case 'r': options.reports = value; break;
  case 'h': options.wantsHelp = true; break;
  case 'V': options.wantsVersion = true; break;
  // clang-format on
  case 'p':
    return expect(to_integer(value, plan.pairs, 10) && 0 < plan.pairs &&
                      plan.pairs <= mostPairs,
                  "a whole number from 1 to " + utostr(mostPairs));
  case 't':
    return expect(!value.empty() && to_float(value, plan.tolerance.emplace()) &&
                      *plan.tolerance >= 0,
                  "a number of at least 0, such as 1e-9");
  case 'T':
    return expect(to_float(value.rtrim('s'), plan.timeoutSeconds) &&
                      plan.timeoutSeconds > 0,
                  "a number of seconds");
  case ':':
    return createStringError("'" + word + "' needs a value");
  default:
    return createStringError("unknown option '" + word +
                             "'; the command goes after '--'");
  }
  return Error::success();
}

Expected<Options> parseOptions(int argc, char **argv) {
  static constexpr option longOptions[] = {
      {"pairs", required_argument, nullptr, 'p'},
      {"tolerance", required_argument, nullptr, 't'},
      {"timeout", required_argument, nullptr, 'T'},
      {"json", no_argument, nullptr, 'j'},
      {"html", required_argument, nullptr, 'H'},
      {"reports", required_argument, nullptr, 'r'},
      {"version", no_argument, nullptr, 'V'},
      {"help", no_argument, nullptr, 'h'},
      {}};
  Options options;
  while (optind < argc) {
    const StringRef word = argv[optind];
    const int key = getopt_long(argc, argv, "+:h", longOptions, nullptr);
    if (key == -1)
      break;
    StringRef value = optarg;
    // With no file, the page is printed.
    if (key == 'H' && value.starts_with("--") && !word.contains('=')) {
      value = "-";
      --optind;
    }
    if (Error error = apply(options, key, word, value))
      return error;
  }
  options.plan.command.assign(argv + optind, argv + argc);
  if (options.plan.command.empty() && !options.wantsHelp &&
      !options.wantsVersion)
    return createStringError(
        "no command given; usage: ie-compare [OPTIONS] -- COMMAND...");
  return options;
}

/// Before the runs, which may be long.
Error checkPage(const Options &options) {
  const std::string &page = options.page;
  if (page == "-")
    return options.isJson
               ? createStringError("with --json, --html needs a file")
               : Error::success();
  if (sys::fs::is_directory(page))
    return createStringError(page + ": is a directory");
  if (any_of(options.plan.command, [&](const std::string &word) {
        return sys::fs::equivalent(word, page);
      }))
    return createStringError(
        page + ": is a program or its input; --html takes the page's name");
  // As in `--html ./solver input.txt`, where the file's name was left out.
  if (sys::fs::is_regular_file(page) &&
      !sys::path::extension(page).starts_with_insensitive(".htm"))
    if (const std::string text = textOf(page);
        !text.empty() &&
        !StringRef(text).starts_with_insensitive("<!doctype html"))
      return createStringError(
          page + ": exists, and is no page; --html takes the page's name");
  const std::string whole = absolutePath(currentDirectory(), page);
  if (const auto error = sys::fs::access(sys::path::parent_path(whole),
                                         sys::fs::AccessMode::Write))
    return createFileError(page, error);
  return Error::success();
}

/// Without the build's reports, the page has the loops that ran.
Error writePage(const Options &options, Report report,
                const Comparison &comparison) {
  std::vector<SiteStatistics> sites;
  for (const Comparison::Loop &loop : comparison.loops) {
    const SiteStatistics &site = sites.emplace_back(loop.site);
    if (!options.reports.empty())
      continue;
    LoopReport &ran = report.loops.emplace_back();
    ran.position.file = site.file;
    ran.position.line = unsigned(site.line);
    ran.function = site.function;
    ran.kind = site.kind;
  }
  return writeToOutput(options.page, [&](raw_ostream &out) {
    writeHtml(out, report, sites, &comparison);
    return Error::success();
  });
}

/// True if the outputs agree.
Expected<bool> compare(const Options &options) {
  if (options.wantsHelp || options.wantsVersion) {
    outs() << (options.wantsHelp ? help : "ie-compare " IE_VERSION "\n");
    return true;
  }
  Report report;
  if (!options.page.empty()) {
    if (Error error = checkPage(options))
      return error;
    if (!options.reports.empty())
      if (Error error = readReports(options.reports).moveInto(report))
        return error;
  }
  Expected<Comparison> comparison = measure(options.plan);
  if (!comparison)
    return comparison.takeError();
  if (options.isJson)
    writeJson(outs(), *comparison);
  else
    writeText(options.page == "-" ? errs() : outs(), *comparison);
  if (!options.page.empty())
    if (Error error = writePage(options, std::move(report), *comparison))
      return error;
  return !comparison->difference;
}

} // namespace

int main(int argc, char **argv) {
  Expected<Options> options = parseOptions(argc, argv);
  Expected<bool> agrees = options ? compare(*options) : options.takeError();
  outs().flush();
  if (agrees && outs().has_error())
    agrees = createFileError("standard output", outs().error());
  outs().clear_error();
  if (!agrees) {
    errs() << "ie-compare: error: " << toString(agrees.takeError()) << "\n";
    return 2;
  }
  return *agrees ? 0 : 1;
}

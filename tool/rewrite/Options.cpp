#include "rewrite/Options.h"
#include "rewrite/Dump.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include <getopt.h>

using namespace llvm;

namespace ie {

const char *const rewriterHelp =
    R"(usage: ie-rewrite FILE... [OPTIONS] [-- COMPILER-FLAGS]

Gives irregular OpenMP loops inspectors and executors, and prints the rewritten
source or a report. It never edits in place. To build a program, use ie-wrap.

  -p DIR               take flags and the whole program from the
                       compile_commands.json in DIR; with no FILE, all its files
  -o FILE              write the source or the report to FILE
  --output-dir DIR     write the sources and their headers under DIR
  --report=FORMAT      report on each parallel loop: text, json or html
  --reports DIR        report on what a build left in IE_REPORTS
  --stats PATH         add IE_STATS files, or a directory of them, to the page
  --dump-call-graph    print the call graph with its flags, as DOT
  --dump=STAGE         print what a stage finds: frontend, loops, effects, body,
                       verdict, summary, paths, edits or verify
  -j N                 work on N files at once (default: one on each core)
  --cflags, --libs     print what rewritten code needs to compile, or to link
  --version, --help

  ie-rewrite kernel.c --report=text -- -Iinclude
  ie-rewrite --reports reports -o report.html
)";

namespace {

// LLVM's parser would also accept the thousands of options that libLLVM has.
constexpr const char *shortOptions = "-:p:o:j:h";
constexpr option longOptions[] = {
    {"output-dir", required_argument, nullptr, 'D'},
    {"report", required_argument, nullptr, 'R'},
    {"reports", required_argument, nullptr, 'P'},
    {"stats", required_argument, nullptr, 'S'},
    {"stage", required_argument, nullptr, 'W'},
    {"dump", required_argument, nullptr, 'U'},
    {"dump-call-graph", no_argument, nullptr, 'G'},
    {"cflags", no_argument, nullptr, 'C'},
    {"libs", no_argument, nullptr, 'L'},
    {"version", no_argument, nullptr, 'V'},
    {"help", no_argument, nullptr, 'h'},
    {}};

/// Takes one result of getopt, which it found in `word`.
Error apply(Options &options, int key, StringRef word,
            const std::string &value) {
  switch (key) {
    // clang-format off
  case 1: options.files.push_back(value); break;
  case 'p': options.database = value; break;
  case 'o': options.output = value; break;
  case 'P': options.reports = value; break;
  case 'D': options.outputDirectory = value; break;
  case 'S': options.statistics.push_back(value); break;
  case 'W': options.stage = value; break;
  case 'G': options.dump = "paths"; break;
  case 'C': options.cflags = true; break;
  case 'L': options.libs = true; break;
  case 'V': options.version = true; break;
  case 'h': options.help = true; break;
  // clang-format on
  case 'j':
    if (StringRef(value).getAsInteger(10, options.jobs))
      return createStringError("-j takes a number, not '" + value + "'");
    break;
  case 'U':
    options.dump = value;
    if (!is_contained(dumpStages, value))
      return createStringError(
          "--dump takes " +
          join(std::begin(dumpStages), std::end(dumpStages), ", ") + ", not '" +
          value + "'");
    break;
  case 'R':
    options.report = StringSwitch<Format>(value)
                         .Case("text", Format::Text)
                         .Case("json", Format::Json)
                         .Case("html", Format::Html)
                         .Default(Format::None);
    if (options.report == Format::None)
      return createStringError("--report takes text, json or html, not '" +
                               value + "'");
    break;
  case ':':
    return createStringError("'" + word + "' needs a value");
  default:
    return createStringError("unknown option '" + word +
                             "'; compiler flags go after '--'");
  }
  return Error::success();
}

Error checkUsage(const Options &options) {
  if (options.cflags || options.libs || options.help || options.version ||
      (!options.stage.empty() && !options.flags.empty()))
    return Error::success();
  const bool hasSources = !options.files.empty() || !options.database.empty();
  if (!options.reports.empty() &&
      (hasSources || !options.dump.empty() ||
       !options.outputDirectory.empty() || options.outputIsSource()))
    return createStringError(
        "--reports takes no source, and gives only a report");
  if (!hasSources && options.reports.empty())
    return createStringError("no input file; see --help");
  if (!options.output.empty() && !options.outputDirectory.empty() &&
      (options.report == Format::None || options.outputIsSource()))
    return createStringError("-o and --output-dir exclude each other");
  if (!options.dump.empty() && options.report != Format::None)
    return createStringError(
        "--report and --dump or --dump-call-graph exclude each other");
  if (!options.statistics.empty() && options.report != Format::Html)
    return createStringError("--stats needs --report=html");
  return Error::success();
}

} // namespace

bool Options::outputIsSource() const {
  if (report == Format::None && dump.empty())
    return outputDirectory.empty();
  return Invocation({"cc", "./" + output}, "/").has(Role::Source);
}

Expected<Options> parseOptions(int argc, char **argv) {
  Options options;
  while (optind < argc) {
    const StringRef word = argv[optind];
    const int key = getopt_long(argc, argv, shortOptions, longOptions, nullptr);
    if (key == -1)
      break;
    StringRef value = optarg;
    if (!word.starts_with("--") && word.substr(2) == value) // As in -p=DIR.
      value.consume_front("=");
    if (Error error = apply(options, key, word, value.str()))
      return error;
  }
  if (options.report == Format::None && options.dump.empty())
    options.report =
        StringSwitch<Format>(sys::path::extension(options.output))
            .CasesLower(".html", ".htm", Format::Html)
            .CaseLower(".json", Format::Json)
            .Default(options.reports.empty() ? Format::None : Format::Text);
  options.flags.assign(argv + optind, argv + argc);
  if (Error error = checkUsage(options))
    return error;
  return options;
}

} // namespace ie

// ie-rewrite FILE...: the rewritten sources, or a report on their loops.
#include "report/Formats.h"
#include "rewrite/Dump.h"
#include "rewrite/Options.h"
#include "rewrite/Outputs.h"
#include "rewrite/Stage.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace ie;
using namespace llvm;

namespace {

/// Counts finished units on one line of a terminal, and clears it at the end.
class ProgressLine {
public:
  ProgressLine(StringRef verb, size_t total)
      : verb(verb), total(total), shown(total > 1 && errs().is_displayed()) {}
  ProgressLine(const ProgressLine &) = delete;
  ProgressLine &operator=(const ProgressLine &) = delete;
  ~ProgressLine() { errs() << (shown ? clear : ""); }

  void operator()(const Command &unit) {
    if (shown)
      errs() << clear << "[" << std::min(++done, total) << "/" << total << "] "
             << verb << " " << sys::path::filename(unit.file);
  }

private:
  static constexpr const char *clear = "\r\033[K";
  StringRef verb;
  size_t total, done = 0;
  bool shown;
};

/// A directory stands for its JSON files: an MPI run writes one for each rank.
Words statisticsFiles(const Options &options) {
  Words files;
  for (const std::string &path : options.statistics)
    append_range(
        files, expectedToStdOptional(jsonFilesIn(path)).value_or(Words{path}));
  return files;
}

Expected<std::vector<SiteStatistics>>
readAllStatistics(const Options &options) {
  std::vector<SiteStatistics> all;
  for (const std::string &file : statisticsFiles(options)) {
    auto sites = readStatistics(file);
    if (!sites)
      return sites.takeError();
    append_range(all, *sites);
  }
  return all;
}

std::string reportOn(Format format, const Report &loops,
                     ArrayRef<SiteStatistics> sites) {
  std::string report;
  raw_string_ostream out(report);
  if (format == Format::Text)
    writeText(out, loops);
  else if (format == Format::Json)
    writeJson(out, loops);
  else
    writeHtml(out, loops, sites);
  return report;
}

/// The one source that goes to -o or to standard output.
Expected<std::string> loneSource(const Options &options, const Input &input,
                                 FileTexts edited) {
  const auto source = edited.extract(input.realPath());
  if (!edited.empty()) {
    const std::string message =
        edited.begin()->first + " is edited too; use --output-dir";
    if (!options.output.empty())
      return createStringError(message);
    errs() << "ie-rewrite: warning: " << message << "\n";
  }
  return source ? source.mapped() : readFile(input.realPath());
}

/// The database's units are the whole program. Without one, several files
/// still see each other.
Expected<std::shared_ptr<const Program>> analyse(const Options &options,
                                                 ArrayRef<Input> units) {
  ProgressLine progress("analysed", units.size());
  ProgramOptions settings;
  settings.isWhole = !options.database.empty();
  if (settings.isWhole)
    settings.cacheDirectory = cacheDirectoryOf(options.database);
  settings.jobs = options.jobs;
  settings.progress = std::ref(progress);
  const ProgramResult result = analyseProgram(commandsFor(units), settings);
  // A unit that nobody asked for only makes the program less than whole.
  if (!result.problems.empty() && (!settings.isWhole || options.files.empty()))
    return createStringError(join(result.problems, "\n"));
  for (const std::string &problem : result.problems)
    errs() << "ie-rewrite: warning: " << problem << "\n";
  return result.program;
}

class Run {
public:
  Run(const Options &options, const Installation &installation)
      : options(options) {
    settings.runtimeIncludes = installation.includeDirectory();
    settings.reportsPaths = options.report != Format::None;
    settings.jobs = options.jobs;
  }

  Error run() {
    if (Error error = readAllStatistics(options).moveInto(sites))
      return error;
    for (const std::string &file : statisticsFiles(options))
      kept.insert(realPath(currentDirectory(), file));
    if (!options.reports.empty())
      return showReports();
    if (Error error = findInputs())
      return error;
    if (options.outputIsSource() && inputs.size() != 1)
      return createStringError("one output cannot hold " +
                               Twine(inputs.size()) +
                               " files; use --output-dir or --report");
    if (!options.database.empty() || inputs.size() > 1 ||
        options.dump == "paths")
      if (Error error = analyse(options, units).moveInto(settings.program))
        return error;

    if (options.dump == "paths")
      outputs[reportFile()] = drawCallGraph(*settings.program);
    else if (!options.dump.empty())
      for (const Command &command : commandsFor(inputs)) {
        Expected<std::string> text = dump(options.dump, command, settings);
        if (!text)
          return text.takeError();
        outputs[reportFile()] += *text;
      }
    if (options.dump.empty() || options.outputIsSource() ||
        !options.outputDirectory.empty())
      if (Error error = rewrite())
        return error;

    kept.merge(userFiles(units));
    return writeAll(outputs, kept);
  }

private:
  std::string outputFile() const {
    return options.output.empty() ? "-" : options.output;
  }
  std::string reportFile() const {
    return options.outputIsSource() ? "-" : outputFile();
  }

  Error showReports() {
    Expected<Report> report = readReports(options.reports);
    if (!report)
      return report.takeError();
    return writeAll({{outputFile(), reportOn(options.report, *report, sites)}},
                    kept);
  }

  Error findInputs() {
    Words files = options.files;
    const bool hasDatabase = !options.database.empty();
    if (hasDatabase) {
      if (Error error =
              readInputs(options.database, options.flags).moveInto(units))
        return error;
      if (files.empty())
        for (const Input &unit : units)
          files.push_back(unit.realPath());
    }
    if (Error error =
            selectInputs(files, options.flags, hasDatabase ? &units : nullptr)
                .moveInto(inputs))
      return error;
    if (!hasDatabase)
      units = inputs;
    return Error::success();
  }

  Error rewrite() {
    ProgressLine progress("rewrote", inputs.size());
    settings.progress = std::ref(progress);
    std::vector<Command> commands = commandsFor(inputs);
    // Only ie-wrap can have a compiler read another text of a system header.
    if (options.outputIsSource() || !options.outputDirectory.empty())
      for (Command &command : commands)
        command.libraryDirectories.clear();
    auto results = rewriteUnits(commands, settings);
    if (!results)
      return results.takeError();
    MergedReport report;
    for (const auto &[input, result] : zip(inputs, *results)) {
      if (!result.verifierFailure.empty())
        errs() << "ie-rewrite: warning: " << input.source.value
               << " is left as written: " << result.verifierFailure << "\n";
      warnOfStrayComments("ie-rewrite", result);
      report.add({result.loops, {}}, input.invocation.directory);
    }
    if (options.report != Format::None)
      outputs[reportFile()] = reportOn(options.report, report.get(), sites);

    const FileTexts edited = editedFiles(*results);
    for (const auto &[path, text] : edited)
      kept.insert(path);
    if (options.outputIsSource())
      return loneSource(options, inputs.front(), edited)
          .moveInto(outputs[outputFile()]);
    if (options.outputDirectory.empty())
      return Error::success();
    Expected<FileTexts> tree = layOut(options.outputDirectory, inputs, edited);
    if (tree)
      outputs.merge(*tree);
    return tree.takeError();
  }

  const Options &options;
  RewriteOptions settings;
  std::vector<SiteStatistics> sites;
  std::vector<Input> units, inputs; ///< The program's, and those asked for.
  FileTexts outputs;
  std::set<std::string> kept;
};

Error execute(const Options &options, const Installation &installation) {
  if (options.help)
    return writeAll({{"-", rewriterHelp}}, {});
  if (options.version)
    return writeAll(
        {{"-", "ie-rewrite " IE_VERSION " (Clang " LLVM_VERSION_STRING ")\n"}},
        {});
  if (options.cflags || options.libs) {
    Words words;
    if (options.cflags)
      words.push_back("-I" + installation.includeDirectory());
    if (options.libs)
      words.insert(words.end(),
                   {"-L" + installation.libraryDirectory(),
                    "-Wl,-rpath," + installation.libraryDirectory(), "-lie"});
    return writeAll({{"-", join(words, " ") + "\n"}}, {});
  }
  if (!options.stage.empty())
    return stage(options.stage, options.flags, installation);
  return Run(options, installation).run();
}

} // namespace

int main(int argc, char **argv) {
  const InitLLVM initialization(argc, argv);
  setBugReportMsg("ie-rewrite crashed. Please report this, with the source.\n");
  Expected<Options> options = parseOptions(argc, argv);
  if (Error error = options ? execute(*options, Installation(argv[0]))
                            : options.takeError()) {
    errs() << "ie-rewrite: error: " << toString(std::move(error)) << "\n";
    return 1;
  }
}

#include "rewrite/Stage.h"
#include "rewrite/Outputs.h"
#include "wrap/Compilation.h"
#include "wrap/Mirror.h"
#include "wrap/Reports.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace ie {
namespace {

/// Null if there is no usable database: each unit is then analysed alone.
std::shared_ptr<const Program> wholeProgram(ArrayRef<Input> compiled) {
  const StringRef database = std::getenv("IE_COMPILE_DB");
  if (database.empty())
    return nullptr;
  Expected<std::vector<Input>> units = readInputs(database, {});
  if (!units) {
    errs() << "ie-wrap: note: IE_COMPILE_DB is ignored: "
           << toString(units.takeError()) << "\n";
    return nullptr;
  }
  // A build also compiles what no database lists, such as its own probes.
  const auto isCompiled = [&](const Input &unit) {
    return any_of(compiled, [&](const Input &input) {
      return input.realPath() == unit.realPath();
    });
  };
  if (none_of(*units, isCompiled))
    return nullptr;

  ProgramOptions options;
  options.cacheDirectory = cacheDirectoryOf(database);
  const ProgramResult result = analyseProgram(commandsFor(*units), options);
  if (!result.problems.empty() && isCompiled(units->front()))
    errs() << "ie-wrap: note: IE_COMPILE_DB does not give the whole program: "
           << StringRef(result.problems.front()).split('\n').first << "\n";
  return result.program;
}

struct Staged {
  UnitResult result;
  std::string whyAsWritten;
};

constexpr const char *sharesHeaders =
    "its headers must stay as written for another source";

/// Sources that one command compiles share their edited headers. If one cannot
/// be analysed, the others go on only if they need no header edited.
std::vector<Staged> rewriteEach(ArrayRef<Command> commands,
                                const RewriteOptions &options) {
  std::vector<Staged> units;
  if (commands.size() > 1)
    if (auto results = expectedToStdOptional(rewriteUnits(commands, options))) {
      for (UnitResult &result : *results)
        units.push_back({std::move(result), ""});
      return units;
    }

  for (const Command &command : commands) {
    Expected<UnitResult> result = rewriteUnit(command, options);
    if (!result)
      units.push_back({{}, firstError(toString(result.takeError()))});
    else if (commands.size() > 1 && editedFiles(*result).size() >
                                        editedFiles(*result).count(realPath(
                                            command.directory, command.file)))
      units.push_back({{}, sharesHeaders});
    else
      units.push_back({std::move(*result), ""});
  }
  return units;
}

bool hasDisputedLoop(const UnitResult &result) {
  return any_of(result.loops, [](const LoopReport &loop) {
    return loop.refusal && loop.refusal->reason == Reason::HeaderDisputed;
  });
}

void tellOf(const Staged &unit, const std::string &source) {
  const auto &[result, whyAsWritten] = unit;
  const std::string part = (result.files.empty() ? "" : "a loop of ") + source;
  if (!whyAsWritten.empty())
    errs() << asWrittenNote(source, whyAsWritten);
  else if (!result.verifierFailure.empty())
    errs() << asWrittenNote(part, result.verifierFailure);
  else if (hasDisputedLoop(result))
    errs() << asWrittenNote(part, sharesHeaders);
  warnOfStrayComments("ie-wrap", result);
}

} // namespace

std::string cacheDirectoryOf(StringRef database) {
  SmallString<256> path(realPath(currentDirectory(), database));
  if (!sys::fs::is_directory(path))
    sys::path::remove_filename(path);
  sys::path::append(path, ".ie-cache");
  return path.str().str();
}

Error stage(const std::string &directory, const Words &command,
            const Installation &installation) {
  // The compiler is asked questions here, which must add to no dependency file.
  unsetenv("DEPENDENCIES_OUTPUT");
  unsetenv("SUNPRO_DEPENDENCIES");
  const std::vector<Input> inputs =
      inputsOf(Invocation(command, currentDirectory()));
  RewriteOptions options;
  options.runtimeIncludes = installation.includeDirectory();
  options.program = wholeProgram(inputs);
  options.reportsPaths = keepsReports();
  const std::vector<Command> commands = commandsFor(inputs);
  if (!options.program && commands.size() > 1) {
    ProgramOptions together;
    together.isWhole = false;
    options.program = analyseProgram(commands, together).program;
  }
  const std::vector<Staged> units = rewriteEach(commands, options);

  FileTexts files;
  const auto mark = [&](const char *name, bool holds) {
    if (holds)
      files[directory + "/" + name] = "";
  };
  mark(Mirror::sameCompilerName,
       any_of(commands, std::mem_fn(&Command::sameCompiler)));
  mark(Mirror::gccName, any_of(commands, std::mem_fn(&Command::isForGcc)));
  mark(Mirror::noCxxLibraryName,
       all_of(zip(inputs, units),
              [](const auto &each) {
                const auto &[input, unit] = each;
                return unit.result.needsNoCxxLibrary ||
                       !StringRef(input.source.language).starts_with("c++");
              }) &&
           any_of(units, [](const Staged &unit) {
             return unit.result.needsNoCxxLibrary;
           }));
  for (const auto &[number, input, unit] : enumerate(inputs, units)) {
    for (const auto &[path, text] : editedFiles(unit.result))
      files[directory + "/" + Mirror::rootName + path] = text;
    for (const std::string &path : unit.result.reliesOn)
      files[directory + "/" + Mirror::reliesOnName] += path + "\n";
    mark(Mirror::disputeName,
         unit.whyAsWritten == sharesHeaders || hasDisputedLoop(unit.result));
    if (keepsReports())
      files[directory + "/" + Mirror::reportName(number)] = reportOn(
          input.invocation, input.source, unit.result.loops, unit.whyAsWritten);
    tellOf(unit, input.source.value);
  }
  return writeAll(files, {});
}

} // namespace ie

#include "rewrite/Stage.h"
#include "rewrite/Outputs.h"
#include "wrap/Compile.h"
#include "wrap/Mirror.h"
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

/// Sources that one command compiles share their edited headers. If one cannot
/// be analysed, the others go on only if they need no header edited.
std::vector<UnitResult> rewriteEach(ArrayRef<Command> commands,
                                    const RewriteOptions &options) {
  if (commands.size() > 1)
    if (auto results = expectedToStdOptional(rewriteUnits(commands, options)))
      return std::move(*results);

  std::vector<UnitResult> results;
  for (const Command &command : commands) {
    Expected<UnitResult> result = rewriteUnit(command, options);
    if (!result)
      errs() << asWrittenNote(command.file, toString(result.takeError()));
    else if (commands.size() > 1 && editedFiles(*result).size() >
                                        editedFiles(*result).count(realPath(
                                            command.directory, command.file)))
      errs() << asWrittenNote(
          command.file, "its headers must stay as written for another source");
    else
      results.push_back(std::move(*result));
  }
  return results;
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
  const std::vector<Input> inputs =
      inputsOf(Invocation(command, currentDirectory()));
  RewriteOptions options;
  options.runtimeIncludes = installation.includeDirectory();
  options.program = wholeProgram(inputs);
  options.reportsPaths = false;
  const std::vector<Command> commands = commandsFor(inputs);
  if (!options.program && commands.size() > 1) {
    ProgramOptions together;
    together.isWhole = false;
    options.program = analyseProgram(commands, together).program;
  }
  const std::vector<UnitResult> results = rewriteEach(commands, options);

  FileTexts files;
  if (any_of(commands, [](const Command &unit) { return unit.sameCompiler; }))
    files[directory + "/" + Mirror::sameCompilerName] = "";
  if (any_of(commands, std::mem_fn(&Command::isForGcc)))
    files[directory + "/" + Mirror::gccName] = "";
  for (const auto &[path, text] : editedFiles(results))
    files[directory + "/" + Mirror::rootName + path] = text;
  for (const UnitResult &result : results) {
    for (const std::string &path : result.reliesOn)
      files[directory + "/" + Mirror::reliesOnName] += path + "\n";
    if (!result.verifierFailure.empty())
      errs() << asWrittenNote(
          (result.files.empty() ? "" : "a loop of ") +
              (inputs.size() == 1 ? inputs[0].source.value : "a source"),
          result.verifierFailure);
  }
  return writeAll(files, {});
}

} // namespace ie

#include "rewrite/Inputs.h"
#include "command/Toolchain.h"
#include "summary/Database.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace ie {
namespace {

/// Which compiler will take the output is unknown, so `cc` speaks for it.
Expected<Input> inputAlone(const std::string &file, const Words &flags) {
  Words command = {"cc", "-fopenmp"};
  append_range(command, flags);
  command.push_back(StringRef(file).starts_with("-") ? "./" + file : file);
  const Invocation invocation(command, currentDirectory());
  Argument source = invocation.arguments.back();
  if (source.role == Role::OtherInput)
    return createStringError(
        file + ": not named like a C or C++ source; give its language after "
               "'--', as in '-- -x c++'");
  return Input{invocation, source, /*compilerIsKnown=*/false};
}

} // namespace

std::vector<Input> inputsOf(const Invocation &invocation) {
  std::vector<Input> inputs;
  for (const Argument &source : invocation.all(Role::Source))
    inputs.push_back({invocation, source});
  return inputs;
}

Expected<std::vector<Input>> readInputs(StringRef database,
                                        const Words &flags) {
  auto entries = readDatabase(database);
  if (!entries)
    return entries.takeError();
  std::vector<Input> inputs;
  for (DatabaseEntry &entry : *entries) {
    append_range(entry.arguments, flags);
    const std::string file = realPath(entry.directory, entry.file);
    const Invocation invocation(entry.arguments, entry.directory);
    const auto source = find_if(invocation.arguments, [&](const Argument &a) {
      return a.isInput() && realPath(entry.directory, a.value) == file;
    });
    if (source == invocation.arguments.end())
      return createStringError(database + ": the command for '" + entry.file +
                               "' does not compile that file");
    if (source->role == Role::Source)
      inputs.push_back({invocation, *source});
  }
  return inputs;
}

Expected<std::vector<Input>> selectInputs(ArrayRef<std::string> files,
                                          const Words &flags,
                                          const std::vector<Input> *database) {
  std::map<std::string, const Input *> listed;
  if (database)
    for (const Input &input : *database)
      listed.try_emplace(input.realPath(), &input);

  std::vector<Input> inputs;
  std::set<std::string> seen;
  for (const std::string &file : files) {
    if (const auto error = sys::fs::access(file, sys::fs::AccessMode::Exist))
      return createStringError(file + ": " + error.message());
    if (!sys::fs::is_regular_file(file))
      return createStringError(file + ": not a regular file");
    const std::string real = realPath(currentDirectory(), file);
    if (!seen.insert(real).second)
      continue;
    if (database && !listed.count(real))
      return createStringError(file + ": not in the compilation database");
    Expected<Input> input = database ? *listed[real] : inputAlone(file, flags);
    if (!input)
      return input.takeError();
    inputs.push_back(std::move(*input));
  }
  return inputs;
}

std::vector<Command> commandsFor(ArrayRef<Input> inputs) {
  std::vector<Command> commands;
  for (const Input &input : inputs) {
    commands.push_back(commandFor(input.invocation, input.source));
    commands.back().sameCompiler &= input.compilerIsKnown;
    if (!input.compilerIsKnown)
      commands.back().preprocessor.clear();
  }
  return commands;
}

} // namespace ie

// The units that ie-rewrite is asked about.
#pragma once

#include "base/Paths.h"
#include "command/Invocation.h"
#include "frontend/Parse.h"

namespace ie {

/// A source, with the command that compiles it.
struct Input {
  Invocation invocation;
  Argument source;
  bool compilerIsKnown = true;

  std::string realPath() const {
    return ie::realPath(invocation.directory, source.value);
  }
};

std::vector<Input> inputsOf(const Invocation &invocation);

/// The C and C++ units of a compilation database, each with `flags` added.
llvm::Expected<std::vector<Input>> readInputs(llvm::StringRef database,
                                              const Words &flags);

/// The input for each file: its first in `database`, or if there is no database
/// one with `flags` alone.
llvm::Expected<std::vector<Input>>
selectInputs(llvm::ArrayRef<std::string> files, const Words &flags,
             const std::vector<Input> *database);

std::vector<Command> commandsFor(llvm::ArrayRef<Input> inputs);

} // namespace ie

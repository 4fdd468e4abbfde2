// The command line of ie-rewrite.
#pragma once

#include "command/Invocation.h"
#include "llvm/Support/Error.h"

namespace ie {

extern const char *const rewriterHelp;

enum class Format { None, Text, Json, Html };

struct Options {
  Words files, statistics;
  Words flags; ///< What follows "--".
  std::string database, reports, output, outputDirectory;
  std::string stage; ///< For ie-wrap: the flags are then a whole command.
  Format report = Format::None;
  unsigned jobs = 0;
  std::string dump; ///< The name of a stage.
  bool cflags = false, libs = false, help = false, version = false;

  /// Whether a rewritten source goes to -o or to standard output. Beside a
  /// report, -o names the report unless it is named like a source.
  bool outputIsSource() const;
};

llvm::Expected<Options> parseOptions(int argc, char **argv);

} // namespace ie

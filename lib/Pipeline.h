// The whole rewriter. Each stage is a folder beside this file:
//
//   frontend -> loops -> legality -> summary -> callgraph -> flags -> edits
//   -> verify
//
// Legality draws on analysis/ and origins/. No stage writes a file but the
// cache of summaries: the tools write the rest.
#pragma once

#include "frontend/Parse.h"
#include "report/Report.h"
#include "summary/Database.h"
#include "llvm/ADT/ArrayRef.h"
#include <set>

namespace ie {

/// The merged summaries of several units. Safe to share between threads.
class Program;

/// Told of each finished unit, by one thread at a time.
using Progress = std::function<void(const Command &)>;

struct ProgramOptions {
  /// The units are all that the program has, as a database's are.
  bool isWhole = true;
  /// Where summaries are kept between runs; empty for nowhere. Processes may
  /// share it: each unit is parsed once, until its files or command change.
  std::string cacheDirectory;
  unsigned jobs = 1; ///< 0 for one on each core.
  Progress progress;
};

struct ProgramResult {
  std::shared_ptr<const Program> program; ///< Never null.
  /// A message for each unit that is missing or has errors. The program is
  /// usable without them, but no longer counts as whole.
  std::vector<std::string> problems;
};

ProgramResult analyseProgram(llvm::ArrayRef<Command> units,
                             const ProgramOptions &options);

struct RewriteOptions {
  /// The directory that holds `ie/ie.h`, for the verifier.
  std::string runtimeIncludes;
  /// Without one, or if it lacks the unit, the unit is analysed alone.
  std::shared_ptr<const Program> program;
  /// Only reports need LoopReport::paths. Without them, a unit in which the
  /// program has nothing to edit is not parsed again, and lists no loops.
  bool reportsPaths = true;
  unsigned jobs = 1; ///< For rewriteUnits; 0 for one on each core.
  Progress progress; ///< For rewriteUnits.
};

struct UnitResult {
  std::vector<LoopReport> loops;
  /// Every file with an edit. Empty if the unit is to be compiled as written.
  FileTexts files;
  /// Files of other units on whose text the legality of a loop rests. The unit
  /// must be rewritten again when one changes: list them as its dependencies.
  std::set<std::string> reliesOn;
  /// Why the verifier rejected some edits, if it did. `files` lacks those.
  std::string verifierFailure;
  /// Comments that say `ie: off` to no loop, in files with a rewritten one.
  std::vector<Position> strayComments;
  /// None of the user's code throws, catches or destroys anything.
  bool needsNoCxxLibrary = false;
};

/// Rewrites one unit, whose edited headers no other unit will read.
llvm::Expected<UnitResult> rewriteUnit(const Command &command,
                                       const RewriteOptions &options = {});

/// Rewrites units that will share their edited headers, with one result for
/// each. A header on which they disagree stays as written. Fails if any does.
llvm::Expected<std::vector<UnitResult>>
rewriteUnits(llvm::ArrayRef<Command> commands, const RewriteOptions &options);

} // namespace ie

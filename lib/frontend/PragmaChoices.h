// Blocks that only choose among OpenMP pragmas, such as a schedule for each
// compiler. Clang is made to take the branch that the build's compiler takes.
#pragma once

#include "clang/Basic/FileEntry.h"
#include "llvm/ADT/DenseSet.h"
#include <functional>
#include <map>

namespace clang {
class Preprocessor;
class SourceManager;
} // namespace clang

namespace ie {

class LiveLines;

/// What ie puts before a pragma in such a block starts with this line, and ends
/// by defining a macro of this prefix.
constexpr llvm::StringLiteral openingComment =
    "/* ie: this closes after the conditional. */";
constexpr llvm::StringLiteral openedMacro = "IE_OPENED_";

class PragmaChoices {
public:
  /// `theirs` is asked only if there is such a block. If it is empty, the
  /// conditions in `taken` are followed instead.
  void watch(clang::Preprocessor &preprocessor,
             std::function<const LiveLines &()> theirs);
  /// After the parse: gives each file its own text back.
  void restore();

  /// The value of each condition, by its spelling.
  std::map<std::string, bool> taken;

private:
  class Watcher;
  void force(clang::SourceManager &sources, clang::FileEntryRef file);

  std::function<const LiveLines &()> theirs;
  llvm::DenseSet<clang::FileEntryRef> seen;
  /// Each buffer that Clang reads, and the text that it stands for.
  std::vector<std::pair<char *, std::string>> changed;
};

} // namespace ie

// The unit's #if blocks, and which of them another compiler may read otherwise.
#pragma once

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringSet.h"
#include <optional>
#include <vector>

namespace clang {
class ASTContext;
class IdentifierInfo;
class Preprocessor;
} // namespace clang

namespace ie {

class LiveLines;
class TokenLog;

class Conditionals {
public:
  /// Starts recording. With `sameCompiler`, the unit will be compiled by the
  /// Clang that parses it, so no block depends on the compiler.
  void watch(clang::Preprocessor &preprocessor, const TokenLog &tokens,
             bool sameCompiler);

  /// True if the user's files have a block that is no include guard.
  bool hasChoices() const;
  /// After the parse: finds the branches that the build's compiler reads and
  /// Clang did not, or the other way round. Their blocks depend on the
  /// compiler, and no others do, but in a file that is read several times.
  void compare(const LiveLines &theirs, clang::ASTContext &ast,
               const clang::Preprocessor &preprocessor);
  /// Such a branch that overlaps `range`, or that may change anything.
  std::optional<clang::SourceLocation>
  differenceIn(clang::SourceRange range) const;
  /// Such a branch, outside all functions, that spells the name.
  std::optional<clang::SourceLocation>
  differenceNaming(llvm::StringRef name) const;

  /// True if every #if block that `range` enters, it also leaves. The range is
  /// one of file locations.
  bool isBalanced(clang::SourceRange range) const;

  /// True if `range` overlaps a block whose condition asks which compiler reads
  /// it, directly or through a macro that such a block defines.
  bool dependsOnCompiler(clang::SourceRange range) const;

  /// True if such a block defines or undefines the macro.
  bool macroDependsOnCompiler(llvm::StringRef name) const {
    return dependentMacros.contains(name);
  }

  /// The same, or if the compilers themselves give it different values.
  bool expandsDifferently(llvm::StringRef name) const;
  /// True if any block depends on the compiler.
  bool hasDifferences() const;

  /// True if a skipped branch of such a block may declare the name.
  bool mayHaveHiddenDeclaration(llvm::StringRef name) const {
    return hiddenNames.contains(name);
  }

private:
  class Watcher;
  struct Block {
    clang::SourceRange range; ///< From #if to #endif.
    std::vector<clang::SourceLocation> branches;
    bool dependsOnCompiler = false;
    /// The branch that was taken, if it gave a token, a macro or an `#include`.
    std::optional<size_t> live = {};
    const clang::IdentifierInfo *guard =
        nullptr; ///< Of an `#ifndef` that defines it.
  };
  /// Counts the macros and functions that the range may define as dependent.
  void noteNamesIn(clang::SourceRange range,
                   const clang::Preprocessor &preprocessor);
  void dropGuesses(const clang::Preprocessor &preprocessor);
  void noteDifference(clang::SourceRange branch, bool isInFunction,
                      bool readsOtherFiles,
                      const clang::Preprocessor &preprocessor);

  bool isSameCompiler = false;
  std::vector<Block> blocks, systemBlocks;
  llvm::StringSet<> dependentMacros, hiddenNames;
  std::vector<clang::SourceRange> differences;
  std::optional<clang::SourceLocation> wholeDifference;
  llvm::StringMap<clang::SourceLocation> differingNames;
};

} // namespace ie

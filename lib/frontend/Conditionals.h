// The unit's #if blocks, and which of them another compiler may read otherwise.
#ifndef IE_FRONTEND_CONDITIONALS_H
#define IE_FRONTEND_CONDITIONALS_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringSet.h"
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace ie {

class Conditionals {
public:
  /// Starts recording. With `sameCompiler`, the unit will be compiled by the
  /// Clang that parses it, so no block depends on the compiler.
  void watch(clang::Preprocessor &preprocessor, bool sameCompiler);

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
  };
  std::vector<Block> blocks;
  llvm::StringSet<> dependentMacros, hiddenNames;
};

} // namespace ie

#endif

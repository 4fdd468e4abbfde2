// The tokens that the parser saw, after macro expansion.
#pragma once

#include "clang/Lex/Token.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include <optional>
#include <vector>

namespace clang {
class FileEntry;
} // namespace clang

namespace ie {

/// An OpenMP pragma appears as `annot_pragma_openmp`, the tokens after `omp`,
/// and `annot_pragma_openmp_end`, however it was spelled.
class TokenLog {
public:
  void append(const clang::Token &token) { tokens.push_back(token); }
  llvm::ArrayRef<clang::Token> all() const { return tokens; }
  const clang::Token &operator[](size_t index) const { return tokens[index]; }

  /// The position of the token at a location taken from the AST.
  std::optional<size_t> indexOf(clang::SourceLocation location) const {
    for (; indexed < tokens.size(); ++indexed)
      positions.try_emplace(tokens[indexed].getLocation(), indexed);
    const auto found = positions.find(location);
    if (found == positions.end())
      return std::nullopt;
    return found->second;
  }

  /// True if another inclusion of the file gave tokens too. One that a guard
  /// skips gives none.
  bool hasTwice(clang::FileID file, const clang::SourceManager &sources) const;

private:
  std::vector<clang::Token> tokens;
  mutable llvm::DenseMap<clang::SourceLocation, unsigned> positions;
  mutable size_t indexed = 0;
  mutable llvm::DenseMap<const clang::FileEntry *, unsigned> readings;
};

} // namespace ie

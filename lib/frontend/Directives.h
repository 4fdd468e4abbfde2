// The comments that speak to ie: `// ie: off` and `// ie: trust`.
#pragma once

#include "frontend/TokenLog.h"
#include "clang/Lex/Preprocessor.h"

namespace ie {

class Directives : public clang::CommentHandler {
public:
  enum class Word { Off, Trust };
  struct Directive {
    Word word;
    clang::SourceRange comment;
    size_t next; ///< The token that follows it, or whose pragma it ends.
    mutable bool isHeeded = false;
  };

  explicit Directives(const TokenLog &tokens) : tokens(tokens) {}

  /// True if one stands before the line of `start`. An `off` may also stand
  /// anywhere up to the token `last`.
  bool apply(Word word, clang::SourceLocation start, size_t last,
             const clang::SourceManager &sources) const;

  std::vector<Directive> all;

private:
  bool HandleComment(clang::Preprocessor &, clang::SourceRange) override;

  const TokenLog &tokens;
};

} // namespace ie

// The one kind of edit: text put before and after a statement. The user's own
// text is never changed or removed.
#pragma once

#include "frontend/Parse.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>

namespace clang {
class Stmt;
} // namespace clang

namespace ie {

/// Positions in the TokenLog, both included.
struct TokenRange {
  size_t first, last;

  bool contains(TokenRange other) const {
    return first <= other.first && other.last <= last;
  }
};

/// A statement's tokens, with its pragma and its closing semicolon.
std::optional<TokenRange> tokensOf(const Unit &unit, const clang::Stmt &stmt);

/// The half-open range of file text that spells `tokens` and nothing else.
/// None if it would cut a macro expansion or span two files.
std::optional<clang::SourceRange> spelledRange(const Unit &unit,
                                               TokenRange tokens);

/// Just after the token at a file location.
clang::SourceLocation endOfToken(const Unit &unit, clang::SourceLocation token);

/// False in a system header, and in a file that is included twice.
bool isEditable(const Unit &unit, clang::SourceLocation location);

/// The range to wrap, or none if the statement cannot be edited: it has no
/// spelled range, or its file is not editable.
std::optional<clang::SourceRange> editableRange(const Unit &unit,
                                                const clang::Stmt &stmt);

/// True in a system header under one of the unit's library directories.
bool isInLibraryHeader(const Unit &unit, clang::SourceLocation location);

/// As editableRange, but a loop and its helpers may be in such a header.
std::optional<clang::SourceRange> executorRange(const Unit &unit,
                                                const clang::Stmt &stmt);

/// As applyWraps names the file; empty for what is no file.
std::string pathOf(const Unit &unit, clang::FileID file);

struct Wrap {
  clang::SourceRange range; ///< From editableRange.
  /// Whole lines, which may be preprocessor lines.
  std::string before, after;
  /// `before` joins the line at an empty range instead, as a clause must. Equal
  /// ones count as one.
  bool isInline = false;
};

inline Wrap inlineAt(clang::SourceLocation at, const std::string &text) {
  return {{at, at}, " " + text + " ", "", /*isInline=*/true};
}

/// A `#line` line that gives the next line the position of `location`.
std::string lineDirective(const Unit &unit, clang::SourceLocation location);

/// `text` without its `#line` lines, for units that spell a path differently.
std::string withoutFileNames(llvm::StringRef text);

/// `text` as a C string literal.
std::string cStringLiteral(llvm::StringRef text);

/// The new text of each edited file. It includes the runtime's header, and the
/// user's text keeps its lines and columns. Wraps nest by range; of two with
/// one range, the earlier is the outer.
FileTexts applyWraps(const Unit &unit, llvm::ArrayRef<Wrap> wraps);

} // namespace ie

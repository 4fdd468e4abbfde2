// Questions about a loop's text, as opposed to its meaning.
#pragma once

#include "base/Refusal.h"
#include "text/Wrap.h"

namespace ie {

Position presumedPosition(const Unit &unit, clang::SourceLocation location);

Refusal refusalAt(const Unit &unit, Reason reason, clang::SourceRange where);
Refusal refusalAt(const Unit &unit, Reason reason, const clang::Stmt &where);

/// The tokens of an expression or declaration, without any semicolon.
std::optional<TokenRange> tokensOf(const Unit &unit, clang::SourceRange range);

/// By `// ie: off`, before the loop, or anywhere in one that has a pragma.
bool isOptedOut(const Unit &unit, const clang::Stmt &loop);
/// By `// ie: trust`, before the line of `start`.
bool isTrusted(const Unit &unit, clang::SourceLocation start);

/// True if the text spells one of `names`, or a macro that leads to one.
bool mentions(const Unit &unit, TokenRange tokens,
              std::initializer_list<llvm::StringRef> names);

/// True if a preprocessor directive stands among the tokens.
bool spansDirective(const Unit &unit, TokenRange tokens);

/// True if one of those is `#if` or one of its kin.
bool spansConditional(const Unit &unit, TokenRange tokens);

/// Why a second copy of `code`, which has these tokens, would not mean the
/// same.
std::optional<Refusal> checkCopyable(const Unit &unit, const clang::Stmt &code,
                                     TokenRange tokens);

/// Why the words of the pragmas that an executor adds would not be OpenMP's.
std::optional<Refusal> checkOpenMPWords(const Unit &unit,
                                        clang::SourceLocation at);

/// A block or a macro in the user's `code` that depends on the compiler.
std::optional<clang::SourceLocation>
findCompilerDependence(const Unit &unit, clang::SourceRange code);

} // namespace ie

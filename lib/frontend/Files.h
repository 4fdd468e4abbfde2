// The text of a unit's files, as it is before preprocessing.
#pragma once

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Token.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace ie {

/// Each file, once for each time that it was read.
std::vector<clang::FileID> filesOf(const clang::SourceManager &sources);

bool isSystemFile(const clang::SourceManager &sources, clang::FileID file);

/// The first token that `matches`, of those that start in a range of one file.
std::optional<clang::SourceLocation>
findRawToken(const clang::Preprocessor &preprocessor, clang::SourceRange range,
             llvm::function_ref<bool(const clang::Token &)> matches);

bool isIncludedTwice(const clang::SourceManager &sources, clang::FileID file);

constexpr llvm::StringLiteral rewrittenFileStart = "#include <ie/ie.h>\n";
bool isRewritten(const clang::SourceManager &sources, clang::FileID file);

} // namespace ie

#include "text/Wrap.h"
#include "frontend/Files.h"
#include "frontend/PragmaChoices.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace clang;

namespace ie {
namespace {

/// The innermost statement that ends where `stmt` does. Clang ends a directive
/// at its pragma, and so every statement that ends in one.
const Stmt &lastStatement(const Stmt &stmt) {
  if (!isa<OMPExecutableDirective, CapturedStmt, IfStmt, ForStmt, WhileStmt,
           CXXForRangeStmt, SwitchStmt, SwitchCase, LabelStmt, AttributedStmt>(
          stmt))
    return stmt;
  const Stmt *last = nullptr;
  forEachChild(stmt, [&](const Stmt &child) { last = &child; });
  return last ? lastStatement(*last) : stmt;
}

/// Blanks as wide as the text before `offset` on its line.
std::string indentationTo(StringRef text, size_t offset) {
  std::string blanks = text.slice(text.rfind('\n', offset) + 1, offset).str();
  std::replace_if(
      blanks.begin(), blanks.end(), [](char c) { return c != '\t'; }, ' ');
  return blanks;
}

struct Insertion {
  unsigned offset;
  bool opens;
  long depth; ///< Orders the insertions at one offset.
  std::string text;
  bool isInline = false;
};

std::string insertAll(const Unit &unit, FileID file,
                      std::vector<Insertion> insertions) {
  llvm::sort(insertions, [](const Insertion &a, const Insertion &b) {
    return std::tie(a.offset, a.opens, a.depth) <
           std::tie(b.offset, b.opens, b.depth);
  });
  const StringRef text = unit.sources().getBufferData(file);
  const SourceLocation start = unit.sources().getLocForStartOfFile(file);
  size_t done = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  std::string result = rewrittenFileStart.str() + lineDirective(unit, start);
  for (size_t i = 0; i < insertions.size();) {
    const unsigned offset = insertions[i].offset;
    result += text.slice(std::exchange(done, offset), offset);
    if (insertions[i].isInline) {
      result += insertions[i++].text;
      continue;
    }
    result.erase(result.find_last_not_of(" \t") + 1);
    if (result.back() != '\n')
      result += '\n';
    for (; i < insertions.size() && insertions[i].offset == offset &&
           !insertions[i].isInline;
         ++i)
      result += insertions[i].text;
    result += lineDirective(unit, start.getLocWithOffset(int(offset)));
    if (!text.substr(offset).ltrim('\r').starts_with("\n"))
      result += indentationTo(text, offset);
  }
  return result += text.substr(done);
}

std::string asLines(StringRef text) {
  return text.str() + (text.empty() || text.ends_with("\n") ? "" : "\n");
}

} // namespace

std::optional<TokenRange> tokensOf(const Unit &unit, const Stmt &stmt) {
  const Stmt &tail = lastStatement(stmt);
  const auto first = unit.tokens.indexOf(stmt.getBeginLoc());
  auto last =
      unit.tokens.indexOf(isa<OMPExecutableDirective>(tail) ? tail.getBeginLoc()
                                                            : tail.getEndLoc());
  if (!first || !last)
    return std::nullopt;
  if (isa<OMPExecutableDirective>(tail)) {
    while (unit.tokens[*last].isNot(tok::annot_pragma_openmp_end))
      ++*last;
  } else if (!isa<CompoundStmt, NullStmt, DeclStmt, CXXTryStmt>(tail)) {
    if (unit.tokens[++*last].isNot(tok::semi))
      return std::nullopt;
  }
  return TokenRange{*first, *last};
}

std::optional<SourceRange> spelledRange(const Unit &unit, TokenRange tokens) {
  const SourceManager &sources = unit.sources();
  const auto expansion = [&](size_t index) {
    return sources.getExpansionRange(unit.tokens[index].getLocation());
  };
  const auto sameExpansion = [&](size_t index) {
    return expansion(index).getBegin() == expansion(index + 1).getBegin();
  };
  if ((tokens.first > 0 && sameExpansion(tokens.first - 1)) ||
      sameExpansion(tokens.last))
    return std::nullopt;
  const SourceLocation begin = expansion(tokens.first).getBegin();
  const SourceLocation end = endOfToken(unit, expansion(tokens.last).getEnd());
  if (!sources.isWrittenInSameFile(begin, end))
    return std::nullopt;
  return SourceRange(begin, end);
}

SourceLocation endOfToken(const Unit &unit, SourceLocation token) {
  return token.getLocWithOffset(int(Lexer::MeasureTokenLength(
      token, unit.sources(), unit.ast.getLangOpts())));
}

bool isEditable(const Unit &unit, SourceLocation location) {
  const SourceManager &sources = unit.sources();
  const FileID file = sources.getFileID(location);
  return !sources.isInSystemHeader(location) &&
         (file == sources.getMainFileID() ||
          !unit.tokens.hasTwice(file, sources));
}

std::optional<SourceRange> editableRange(const Unit &unit, const Stmt &stmt) {
  const auto tokens = tokensOf(unit, stmt);
  const auto range = tokens ? spelledRange(unit, *tokens) : std::nullopt;
  return range && isEditable(unit, range->getBegin()) ? range : std::nullopt;
}

bool isInLibraryHeader(const Unit &unit, SourceLocation location) {
  const SourceManager &sources = unit.sources();
  const SourceLocation at = sources.getExpansionLoc(location);
  const OptionalFileEntryRef file =
      sources.getFileEntryRefForID(sources.getFileID(at));
  return file && sources.isInSystemHeader(at) &&
         llvm::any_of(unit.libraryDirectories, [&](StringRef directory) {
           StringRef path = sources.getFileManager().getCanonicalName(*file);
           return path.consume_front(directory) && path.starts_with("/");
         });
}

std::optional<SourceRange> executorRange(const Unit &unit, const Stmt &stmt) {
  if (!isInLibraryHeader(unit, stmt.getBeginLoc()))
    return editableRange(unit, stmt);
  const auto tokens = tokensOf(unit, stmt);
  const auto range = tokens ? spelledRange(unit, *tokens) : std::nullopt;
  return range && !unit.tokens.hasTwice(
                      unit.sources().getFileID(range->getBegin()),
                      unit.sources())
             ? range
             : std::nullopt;
}

std::string pathOf(const Unit &unit, FileID file) {
  const SourceManager &sources = unit.sources();
  const OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  if (!entry)
    return "";
  llvm::SmallString<256> path = entry->getName();
  sources.getFileManager().getVirtualFileSystem().makeAbsolute(path);
  llvm::sys::path::remove_dots(path);
  return path.str().str();
}

std::string withoutFileNames(StringRef text) {
  std::string result;
  for (const StringRef line : llvm::split(text, '\n'))
    if (!line.starts_with("#line "))
      (result += line) += '\n';
  return result;
}

std::string cStringLiteral(StringRef text) {
  std::string literal;
  llvm::raw_string_ostream out(literal);
  out << '"';
  for (const unsigned char c : text) {
    if (c == '"' || c == '\\' || c == '?') // A question mark starts trigraphs.
      out << '\\' << c;
    else if (llvm::isPrint(char(c)))
      out << c;
    else
      out << llvm::format("\\%03o", c);
  }
  out << '"';
  return literal;
}

std::string lineDirective(const Unit &unit, SourceLocation location) {
  const PresumedLoc position = unit.sources().getPresumedLoc(location);
  return "#line " + std::to_string(position.getLine()) + " " +
         cStringLiteral(position.getFilename()) + "\n";
}

FileTexts applyWraps(const Unit &unit, ArrayRef<Wrap> wraps) {
  const SourceManager &sources = unit.sources();
  std::vector<const Wrap *> outerFirst;
  for (const Wrap &wrap : wraps)
    outerFirst.push_back(&wrap);
  llvm::sort(outerFirst, [](const Wrap *a, const Wrap *b) {
    return std::tuple(a->range.getBegin(), b->range.getEnd(), a) <
           std::tuple(b->range.getBegin(), a->range.getEnd(), b);
  });

  std::map<FileID, std::vector<Insertion>> insertions;
  std::set<std::pair<SourceLocation, StringRef>> inlined;
  long depth = 0;
  for (const Wrap &wrap : llvm::make_pointee_range(outerFirst)) {
    const auto [file, begin] = sources.getDecomposedLoc(wrap.range.getBegin());
    if (wrap.isInline) {
      if (inlined.emplace(wrap.range.getBegin(), wrap.before).second)
        insertions[file].push_back({begin, true, 0, wrap.before, true});
      continue;
    }
    std::string before = asLines(wrap.before), after = asLines(wrap.after);
    // A pragma inside #if, with its loop outside: close only what was opened.
    if (!unit.conditionals.isBalanced(wrap.range)) {
      const std::string mark = openedMacro.str() + std::to_string(begin) + "_" +
                               std::to_string(depth) + "\n";
      before = openingComment.str() + "\n" + before + "#define " + mark;
      after = "#ifdef " + mark + "#undef " + mark + after + "#endif\n";
    }
    ++depth;
    insertions[file].push_back({begin, true, depth, before});
    insertions[file].push_back(
        {sources.getFileOffset(wrap.range.getEnd()), false, -depth, after});
  }

  FileTexts texts;
  for (auto &[file, list] : insertions)
    texts[pathOf(unit, file)] = insertAll(unit, file, std::move(list));
  return texts;
}

} // namespace ie

#include "text/Copy.h"
#include "frontend/Unit.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace ie {
namespace {

SourceLocation beginOf(const Unit &unit, size_t token) {
  return unit.sources().getExpansionLoc(unit.tokens[token].getLocation());
}

SourceLocation endOf(const Unit &unit, size_t index) {
  const Token &token = unit.tokens[index];
  const SourceLocation last =
      unit.sources().getExpansionRange(token.getLocation()).getEnd();
  if (token.is(tok::annot_pragma_openmp_end) && token.getLocation().isFileID())
    return last;
  return last.getLocWithOffset(int(
      Lexer::MeasureTokenLength(last, unit.sources(), unit.ast.getLangOpts())));
}

StringRef textOf(const Unit &unit, SourceLocation begin, SourceLocation end) {
  return Lexer::getSourceText(CharSourceRange::getCharRange(begin, end),
                              unit.sources(), unit.ast.getLangOpts());
}

} // namespace

void Copy::replace(TokenRange tokens, std::vector<Piece> pieces) {
  changes.emplace(tokens.first, Change{tokens, std::move(pieces)});
}

Copy::Change *Copy::changeAt(size_t first, size_t limit) {
  Change *outermost = nullptr;
  for (auto &[token, change] : llvm::make_range(changes.equal_range(first)))
    if (!change.isBeingSpelled && change.tokens.last <= limit &&
        (!outermost || change.tokens.last >= outermost->tokens.last))
      outermost = &change;
  return outermost;
}

bool Copy::isUntouched(TokenRange tokens) const {
  return std::all_of(changes.lower_bound(tokens.first),
                     changes.upper_bound(tokens.last), [&](const auto &entry) {
                       return entry.second.isBeingSpelled ||
                              (entry.first == tokens.first &&
                               entry.second.tokens.last > tokens.last);
                     });
}

TokenRange Copy::expansionAround(size_t index) const {
  TokenRange tokens = {index, index};
  const SourceLocation begin = beginOf(unit, index);
  while (tokens.first > 0 && beginOf(unit, tokens.first - 1) == begin)
    --tokens.first;
  while (beginOf(unit, tokens.last + 1) == begin)
    ++tokens.last;
  return tokens;
}

std::string Copy::textBetween(size_t before) const {
  if (beginOf(unit, before) == beginOf(unit, before + 1))
    return " ";
  const StringRef text =
      textOf(unit, endOf(unit, before), beginOf(unit, before + 1));
  // What a macro spelled out must not run into its neighbour.
  const bool mayJoin = unit.tokens[before].getLocation().isMacroID() ||
                       unit.tokens[before + 1].getLocation().isMacroID();
  return text.empty() && mayJoin ? " " : text.str();
}

std::string Copy::spellToken(size_t index) const {
  const Token &token = unit.tokens[index];
  if (token.is(tok::annot_pragma_openmp))
    return "\n#pragma omp";
  if (token.is(tok::annot_pragma_openmp_end))
    return "\n" + lineDirective(unit, token.getLocation());
  return token.isAnnotation() ? "" : unit.preprocessor.getSpelling(token);
}

std::string Copy::spellChange(Change &change) {
  change.isBeingSpelled = true;
  std::string text;
  for (const Piece &piece : change.pieces)
    text += std::holds_alternative<TokenRange>(piece)
                ? spell(std::get<TokenRange>(piece))
                : std::get<std::string>(piece);
  change.isBeingSpelled = false;

  const StringRef old = textOf(unit, beginOf(unit, change.tokens.first),
                               endOf(unit, change.tokens.last));
  const bool isWhole =
      expansionAround(change.tokens.first).first == change.tokens.first &&
      expansionAround(change.tokens.last).last == change.tokens.last;
  const size_t lines = StringRef(text).count('\n'),
               oldLines = isWhole ? old.count('\n') : lines;
  if (lines <= oldLines)
    return text.append(oldLines - lines, '\n');
  // Only a statement grows, so this is never inside a macro's arguments.
  return text + "\n" + lineDirective(unit, endOf(unit, change.tokens.last));
}

std::string Copy::spell(TokenRange tokens) {
  std::string text;
  for (size_t at = tokens.first; at <= tokens.last;) {
    const TokenRange expansion = expansionAround(at);
    size_t last = at;
    if (Change *change = changeAt(at, tokens.last)) {
      last = change->tokens.last;
      text += spellChange(*change);
    } else if (expansion.first == at && expansion.last <= tokens.last &&
               isUntouched(expansion)) {
      last = expansion.last;
      text += textOf(unit, beginOf(unit, at), endOf(unit, last));
    } else {
      text += spellToken(at);
    }
    if (last < tokens.last) {
      // A macro whose arguments spanned lines has been spelled on one.
      const TokenRange ended = expansionAround(last);
      if (ended.last == last && ended.first < at &&
          unit.tokens[last].isNot(tok::annot_pragma_openmp_end))
        text.append(
            textOf(unit, beginOf(unit, last), endOf(unit, last)).count('\n'),
            '\n');
      text += textBetween(last);
    }
    at = last + 1;
  }
  return text;
}

std::string plainText(const Unit &unit, TokenRange tokens) {
  std::string text = Copy(unit).spell(tokens);
  if (StringRef(text).find_first_of("\n\r") == StringRef::npos)
    return text;
  text.clear();
  for (size_t at = tokens.first; at <= tokens.last; ++at)
    text += (at == tokens.first ? "" : " ") +
            unit.preprocessor.getSpelling(unit.tokens[at]);
  return text;
}

} // namespace ie

#include "frontend/Directives.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace ie {

bool Directives::HandleComment(Preprocessor &preprocessor,
                               SourceRange comment) {
  // Prose may say "ie trust", and "ie off by one".
  static const llvm::Regex spelling(
      "^[/*!<[:space:]]*ie[ \t]*(:[ \t]*(off|trust)([^a-z]|$)|[ \t=-][ "
      "\t]*off[ \t.*/\r]*$)",
      llvm::Regex::IgnoreCase | llvm::Regex::Newline);
  const SourceManager &sources = preprocessor.getSourceManager();
  const StringRef text =
      Lexer::getSourceText(CharSourceRange::getCharRange(comment), sources,
                           preprocessor.getLangOpts());
  if (SmallVector<StringRef> parts;
      !sources.isInSystemHeader(comment.getBegin()) &&
      text.contains_insensitive("ie") && spelling.match(text, &parts))
    all.push_back(
        {parts[2].equals_insensitive("trust") ? Word::Trust : Word::Off,
         comment, tokens.all().size()});
  return false;
}

bool Directives::apply(Word word, SourceLocation start, size_t last,
                       const SourceManager &sources) const {
  // Further up, a comment may have been meant for code that an #if leaves out.
  constexpr unsigned farthestTrust = 3;
  const auto lineOf = [&](SourceLocation at) {
    const auto [file, offset] = sources.getDecomposedExpansionLoc(at);
    return std::pair(file, sources.getLineNumber(file, offset));
  };
  bool applies = false;
  for (const Directive &directive : all) {
    if (directive.word != word || directive.next >= tokens.all().size())
      continue;
    const auto line = lineOf(start), own = lineOf(directive.comment.getEnd());
    const bool precedes = own.first == line.first &&
                          own.second <= line.second &&
                          lineOf(tokens[directive.next].getLocation()) == line;
    if (word == Word::Trust
            ? precedes && line.second - own.second <= farthestTrust
            : precedes ||
                  (directive.next <= last &&
                   directive.next > tokens.indexOf(start).value_or(last)))
      applies = directive.isHeeded = true;
  }
  return applies;
}

} // namespace ie

#include "frontend/Files.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace ie {

std::vector<FileID> filesOf(const SourceManager &sources) {
  std::vector<FileID> files;
  for (unsigned i = 1; i < sources.local_sloc_entry_size(); ++i)
    if (const SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(i);
        entry.isFile())
      files.push_back(sources.getFileID(
          SourceLocation::getFromRawEncoding(entry.getOffset())));
  return files;
}

bool isSystemFile(const SourceManager &sources, FileID file) {
  return isSystem(sources.getSLocEntry(file).getFile().getFileCharacteristic());
}

bool isIncludedTwice(const SourceManager &sources, FileID file) {
  const OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  return llvm::count_if(filesOf(sources), [&](FileID other) {
           return sources.getFileEntryRefForID(other) == entry;
         }) != 1;
}

bool isRewritten(const SourceManager &sources, FileID file) {
  return sources.getBufferDataOrNone(file).value_or("").starts_with(
      rewrittenFileStart);
}

std::optional<SourceLocation>
findRawToken(const Preprocessor &preprocessor, SourceRange range,
             llvm::function_ref<bool(const Token &)> matches) {
  const SourceManager &sources = preprocessor.getSourceManager();
  const auto [file, offset] = sources.getDecomposedLoc(range.getBegin());
  const StringRef text = sources.getBufferData(file);
  Lexer lexer(sources.getLocForStartOfFile(file), preprocessor.getLangOpts(),
              text.begin(), text.begin() + offset, text.end());
  Token token;
  for (bool atEnd = false; !atEnd;) {
    atEnd = lexer.LexFromRawLexer(token);
    if (range.getEnd() < token.getLocation())
      break;
    if (matches(token))
      return token.getLocation();
  }
  return std::nullopt;
}

} // namespace ie

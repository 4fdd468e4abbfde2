#include "frontend/PragmaChoices.h"
#include "frontend/LiveLines.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace ie {
namespace {

struct Directive {
  StringRef text; ///< After the `#`, with its continuation lines.
  unsigned line;
};
/// From `#if` to `#endif`, without the pragmas.
using Block = std::vector<Directive>;

StringRef takeLogicalLine(StringRef &text) {
  size_t end = text.find('\n');
  while (end != StringRef::npos &&
         text.take_front(end).rtrim('\r').ends_with("\\"))
    end = text.find('\n', end + 1);
  const StringRef line = text.take_front(end);
  text = text.substr(line.size() + 1);
  return line;
}

std::vector<Block> findBlocks(StringRef text) {
  std::vector<Block> blocks;
  Block open;
  for (unsigned next = 1; !text.empty();) {
    const StringRef whole = takeLogicalLine(text);
    const unsigned number =
        std::exchange(next, next + 1 + unsigned(whole.count('\n')));
    StringRef line = whole.trim();
    if (line == openingComment) {
      text = text.substr(text.find(openedMacro));
      takeLogicalLine(text);
      continue;
    }
    if (line.empty() || line.starts_with("//") || line.starts_with("#line "))
      continue;
    line = line.consume_front("#") ? line.ltrim() : "";
    const StringRef word = line.take_while(llvm::isAlpha);
    if (word == "pragma" && line.substr(word.size()).ltrim().starts_with("omp"))
      continue;
    const bool opens = word.starts_with("if"),
               goesOn = word.starts_with("el") || word == "endif";
    if (!goesOn || (word != "endif" && line.contains("/*")))
      open.clear();
    if ((opens && !line.contains("/*")) || !open.empty())
      open.push_back({line, number});
    if (word == "endif" && !open.empty())
      blocks.push_back(std::exchange(open, {}));
  }
  return blocks;
}

} // namespace

class PragmaChoices::Watcher : public PPCallbacks {
public:
  Watcher(PragmaChoices &choices, SourceManager &sources)
      : choices(choices), sources(sources) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef file, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (file)
      choices.force(sources, *file);
  }

private:
  PragmaChoices &choices;
  SourceManager &sources;
};

void PragmaChoices::watch(Preprocessor &preprocessor,
                          std::function<const LiveLines &()> lines) {
  theirs = std::move(lines);
  SourceManager &sources = preprocessor.getSourceManager();
  if (const auto main = sources.getFileEntryRefForID(sources.getMainFileID()))
    force(sources, *main);
  preprocessor.addPPCallbacks(std::make_unique<Watcher>(*this, sources));
}

void PragmaChoices::force(SourceManager &sources, FileEntryRef file) {
  const auto buffer = seen.insert(file).second
                          ? sources.getMemoryBufferForFileOrNone(file)
                          : std::nullopt;
  const StringRef text = buffer ? buffer->getBuffer() : "";
  // The compiler's answer goes by the numbers that `#line` gives.
  if (!text.contains("pragma omp") || (theirs && text.contains("#line")))
    return;
  std::string forced = text.str();
  for (const Block &block : findBlocks(text)) {
    std::vector<bool> isLive;
    for (const auto &[start, end] : llvm::zip(block, llvm::drop_begin(block)))
      isLive.push_back(theirs && theirs().hasLineBetween(file.getName(),
                                                         start.line, end.line));
    if (theirs && llvm::count(isLive, true) != 1)
      continue;
    for (const auto &[start, isTaken] : llvm::zip(block, isLive)) {
      const std::string spelling = start.text.str();
      if (theirs)
        taken[spelling] = isTaken;
      const std::string constant =
          std::string(&start == block.data() ? "if " : "elif ") +
          (taken.count(spelling) && taken[spelling] ? "1" : "0");
      if (start.text.starts_with("else") || !taken.count(spelling) ||
          spelling.find('\n') < constant.size() ||
          spelling.size() < constant.size())
        continue;
      const auto at = forced.begin() + (start.text.data() - text.data());
      std::replace_if(
          at, at + long(spelling.size()), [](char c) { return c != '\n'; },
          ' ');
      llvm::copy(constant, at);
    }
  }
  if (forced == text)
    return;
  auto copy = llvm::WritableMemoryBuffer::getNewMemBuffer(forced.size(),
                                                          file.getName());
  llvm::copy(forced, copy->getBufferStart());
  changed.emplace_back(copy->getBufferStart(), text.str());
  sources.overrideFileContents(file, std::move(copy));
}

void PragmaChoices::restore() {
  for (const auto &[buffer, text] : changed)
    llvm::copy(text, buffer);
}

} // namespace ie

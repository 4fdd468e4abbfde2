// Conditionals: the branches on which the build's compiler and Clang disagree.

#include "frontend/Conditionals.h"
#include "frontend/Files.h"
#include "frontend/LiveLines.h"
#include "frontend/Walk.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace ie {
namespace {

bool overlap(SourceRange a, SourceRange b) {
  return !(a.getEnd() < b.getBegin()) && !(b.getEnd() < a.getBegin());
}

std::set<std::string> userFilesOf(const SourceManager &sources,
                                  const LiveLines &names) {
  std::set<std::string> files;
  for (const FileID file : filesOf(sources))
    if (const OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
        entry && file != sources.getMainFileID() &&
        !isSystemFile(sources, file))
      files.insert(names.keyOf(entry->getName()));
  return files;
}

} // namespace

bool Conditionals::hasChoices() const {
  return llvm::any_of(blocks, [](const Block &block) { return !block.guard; });
}

/// The compiler's answer does not tell one reading of a file from another.
void Conditionals::dropGuesses(const Preprocessor &preprocessor) {
  const SourceManager &sources = preprocessor.getSourceManager();
  dependentMacros.clear();
  hiddenNames.clear();
  std::map<FileID, bool> isRepeated;
  for (Block &block : blocks) {
    if (!block.dependsOnCompiler)
      continue;
    const FileID file = sources.getFileID(block.range.getBegin());
    const auto [entry, isNew] = isRepeated.try_emplace(file);
    if (isNew)
      entry->second = isIncludedTwice(sources, file);
    block.dependsOnCompiler = entry->second;
    if (block.dependsOnCompiler)
      noteNamesIn(block.range, preprocessor);
  }
}

void Conditionals::compare(const LiveLines &theirs, ASTContext &ast,
                           const Preprocessor &preprocessor) {
  const SourceManager &sources = preprocessor.getSourceManager();
  dropGuesses(preprocessor);
  const auto placeOf = [&](SourceLocation at) {
    const PresumedLoc position = sources.getPresumedLoc(at);
    return std::pair(theirs.keyOf(position.getFilename()), position.getLine());
  };
  // A file may be read several times, and a branch is live if it ever is.
  std::set<std::pair<std::string, unsigned>> ours;
  for (const Block &block : blocks)
    if (block.live)
      ours.insert(placeOf(block.branches[*block.live]));
  const bool readsOtherFiles = userFilesOf(sources, theirs) != theirs.userFiles;

  std::optional<std::vector<const FunctionDecl *>> functions;
  for (Block &block : blocks) {
    for (const auto [index, start] : llvm::enumerate(block.branches)) {
      const SourceRange branch = {start, index + 1 < block.branches.size()
                                             ? block.branches[index + 1]
                                             : block.range.getEnd()};
      const auto place = placeOf(start);
      if (sources.isWrittenInBuiltinFile(start) ||
          sources.isWrittenInCommandLineFile(start) ||
          ours.count(place) ==
              theirs.hasLineBetween(place.first, place.second,
                                    placeOf(branch.getEnd()).second))
        continue;
      if (!functions)
        functions = definedFunctions(ast);
      const bool isInFunction =
          llvm::any_of(*functions, [&](const FunctionDecl *function) {
            return function->getBody()->getSourceRange().fullyContains(branch);
          });
      block.dependsOnCompiler = true;
      noteDifference(branch, isInFunction, readsOtherFiles, preprocessor);
    }
  }
}

void Conditionals::noteDifference(SourceRange branch, bool isInFunction,
                                  bool readsOtherFiles,
                                  const Preprocessor &preprocessor) {
  differences.push_back(branch);
  noteNamesIn(branch, preprocessor);
  // The range starts after the `#` of its own directive.
  StringRef directive = "if";
  findRawToken(preprocessor, branch, [&](const Token &token) {
    const StringRef word =
        token.is(tok::raw_identifier) ? token.getRawIdentifier() : "";
    if (token.isAtStartOfLine() && token.getLocation() != branch.getBegin())
      directive = token.is(tok::hash) ? "#" : "";
    else if (directive == "#")
      directive = word;
    if ((directive.empty() || directive == "pragma") && !isInFunction &&
        !word.empty())
      differingNames.try_emplace(word, branch.getBegin());
    // Nothing is known of a file that only one of them reads.
    if ((directive.starts_with("include") && readsOtherFiles) ||
        (directive == "pragma" && word == "pack"))
      wholeDifference = branch.getBegin();
    return false;
  });
}

std::optional<SourceLocation>
Conditionals::differenceIn(SourceRange range) const {
  const auto found = llvm::find_if(
      differences, [&](SourceRange branch) { return overlap(branch, range); });
  return found == differences.end() ? wholeDifference : found->getBegin();
}

std::optional<SourceLocation>
Conditionals::differenceNaming(StringRef name) const {
  const auto found = differingNames.find(name);
  return found == differingNames.end() ? std::nullopt
                                       : std::optional(found->second);
}

} // namespace ie

#include "verify/Verify.h"
#include "frontend/Files.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "text/Wrap.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"
#include <cstring>

using namespace clang;

namespace ie {
namespace {

/// The user's files, and the system headers that are edited.
class CheckedText {
public:
  CheckedText(const Unit &unit, const FileTexts &edited)
      : sources(unit.sources()) {
    for (const FileID file : filesOf(sources))
      if (isSystemFile(sources, file) && edited.count(pathOf(unit, file)))
        headers.insert(file);
  }

  bool contains(SourceLocation location) const {
    const SourceLocation at = sources.getExpansionLoc(location);
    return at.isValid() && (!sources.isInSystemHeader(at) ||
                            headers.count(sources.getFileID(at)));
  }

private:
  const SourceManager &sources;
  std::set<FileID> headers;
};

/// What the token is compared by. The time of day differs between two parses.
Word wordOf(const Unit &unit, const Token &token) {
  const SourceLocation at = token.getLocation();
  const unsigned line = unit.sources().getPresumedLineNumber(at);
  if (const IdentifierInfo *identifier =
          token.isAnnotation() ? nullptr : token.getIdentifierInfo()) {
    // A shim stands for the function of its name.
    const StringRef name = identifier->getName();
    const bool isShim = at.isMacroID() && (name.starts_with("ie_MPI_") ||
                                           name.starts_with("ie_shmem_"));
    return {llvm::xxh3_64bits(isShim ? name.drop_front(3) : name), line};
  }
  if (!token.isLiteral())
    return {token.getKind(), line};
  SmallString<64> buffer;
  const StringRef spelling = unit.preprocessor.getSpelling(token, buffer);
  if (token.is(tok::string_literal) && at.isMacroID() &&
      unit.sources().isWrittenInScratchSpace(
          unit.sources().getSpellingLoc(at))) {
    SourceLocation macro = at;
    while (unit.sources().isMacroArgExpansion(macro))
      macro = unit.sources().getImmediateSpellingLoc(macro);
    const StringRef name =
        macro.isMacroID() ? unit.preprocessor.getImmediateMacroName(macro) : "";
    if (name == "__TIME__" || name == "__DATE__" || name == "__TIMESTAMP__")
      return {token.getKind(), line};
  }
  return {llvm::xxh3_64bits(spelling), line};
}

/// The name of the function that `stmt` calls; empty if it is no such call.
StringRef calledBy(const Stmt *stmt) {
  const auto *expr = dyn_cast_or_null<Expr>(stmt);
  const auto *call =
      expr ? dyn_cast<CallExpr>(expr->IgnoreParenCasts()) : nullptr;
  if (!call)
    return "";
  if (const auto *lookup = dyn_cast<UnresolvedLookupExpr>(call->getCallee()))
    return lookup->getName().isIdentifier()
               ? lookup->getName().getAsIdentifierInfo()->getName()
               : "";
  const FunctionDecl *callee = call->getDirectCallee();
  return callee && callee->getIdentifier() ? callee->getName() : "";
}

/// The first call of the function `name` in or below `root`.
const CallExpr *findCall(const Stmt &root, StringRef name) {
  const CallExpr *found = nullptr;
  forEachDescendant(root, [&](const Stmt &stmt) {
    if (!found && isa<CallExpr>(stmt) && calledBy(&stmt) == name)
      found = cast<CallExpr>(&stmt);
  });
  return found;
}

const VarDecl *declaredBy(const Stmt *stmt) {
  const auto *declaration = dyn_cast<DeclStmt>(stmt);
  return declaration && declaration->isSingleDecl()
             ? dyn_cast<VarDecl>(declaration->getSingleDecl())
             : nullptr;
}

bool setsFlag(const VarDecl *variable) {
  return variable && calledBy(variable->getInit()).starts_with("ie_hold");
}

bool isInMacro(const Unit &unit, SourceLocation at, StringRef prefix) {
  return at.isMacroID() &&
         !std::strncmp(unit.sources().getCharacterData(
                           unit.sources().getExpansionLoc(at)),
                       prefix.data(), prefix.size());
}

/// The scope of a remote loop, and the definition of a shim, are whole macros.
bool isRemoteFrame(const Unit &unit, SourceLocation at) {
  return isInMacro(unit, at, "IE_REMOTE_");
}

/// So are the tags and the attributes that stand in the user's own text.
bool isMark(const Unit &unit, SourceLocation at) {
  return isInMacro(unit, at, "IE_MARK_") ||
         isInMacro(unit, at, "IE_CALLED_ONCE");
}

/// An executor's own copy of a function that its loop calls.
bool isHelperCopy(const FunctionDecl &function) {
  return function.getIdentifier() && function.getName().contains("_ie") &&
         !function.param_empty() &&
         function.getParamDecl(0)->getName().starts_with("ie_");
}

class Verifier {
public:
  Verifier(const Unit &unit, const FileTexts &edited)
      : unit(unit), text(unit, edited), isGenerated(unit.tokens.all().size()) {}

  /// Returns the first fault, or nothing.
  std::string run(ArrayRef<Word> original,
                  const std::set<uint64_t> &checkedElsewhere) {
    for (const FunctionDecl *function : unit.functions())
      if (isHelperCopy(*function))
        markHelperCopy(*function);
      else if (text.contains(function->getBody()->getBeginLoc()))
        forEachDescendant(*function->getBody(), [&](const Stmt &stmt) {
          if (const auto *block = dyn_cast<CompoundStmt>(&stmt);
              block && !block->body_empty())
            checkBlock(*block);
        });
    for (const auto &[funcID, at] : flagged)
      if (!checked.count(funcID) && !checkedElsewhere.count(funcID))
        fail(at, llvm::formatv("no loop checks funcID {0:x}", funcID));
    compare(original);
    return fault;
  }

private:
  // Clang itself rejects a jump past a guard, so a guard that parses is sound.
  void checkBlock(const CompoundStmt &block) {
    const VarDecl *first = declaredBy(block.body_front());
    const IdentifierInfo *type =
        first ? first->getType().getBaseTypeIdentifier() : nullptr;
    if (setsFlag(first))
      checkGuards(block);
    else if (isRemoteFrame(unit, block.getLBracLoc()))
      checkRemoteScope(block, first);
    else if (type && type->getName() == "ie_site")
      checkLoop(block);
    else if (const auto *branch = dyn_cast<IfStmt>(block.body_front()))
      checkBranch(block, *branch);
  }

  void checkBranch(const CompoundStmt &block, const IfStmt &branch) {
    const StringRef test = calledBy(branch.getCond());
    // An instance has only one side of an `if constexpr`.
    if (test == "ie_isTiny" ||
        (test == "ie_replaces" &&
         (!branch.isConstexpr() || branch.getCond()->isValueDependent())))
      keepFallback(block, &branch);
    if (test != "ie_runsAsWritten")
      return;
    if (!branch.getElse() || block.size() != 1)
      return fail(block.getLBracLoc(), "a handover has no second body");
    markGenerated(block.getLBracLoc(), branch.getRParenLoc());
    markGenerated(branch.getElseLoc(), block.getRBracLoc());
  }

  void checkRemoteScope(const CompoundStmt &block, const VarDecl *first) {
    if (!isRemoteFrame(unit, block.getRBracLoc()))
      fail(block.getLBracLoc(), "a remote loop's scope is not closed");
    const auto *site = first && first->getName().ends_with("_site")
                           ? dyn_cast_or_null<InitListExpr>(first->getInit())
                           : nullptr;
    if (site)
      checked.insert(funcIDOf(*site->getInit(0)));
  }

  void checkGuards(const CompoundStmt &block) {
    const auto *next = block.body_begin();
    for (; next != block.body_end() && setsFlag(declaredBy(*next)); ++next) {
      const VarDecl &guard = *declaredBy(*next);
      const auto *cleanup = guard.getAttr<CleanupAttr>();
      if (!cleanup ||
          cleanup->getFunctionDecl()->getName() != "ie_releaseFlag" ||
          !guard.hasLocalStorage())
        fail(guard.getLocation(), "a flag is set and not unset on every exit");
      flagged.emplace(
          funcIDIn(*cast<CallExpr>(guard.getInit()->IgnoreParenCasts())),
          guard.getLocation());
    }
    // The attribute's tokens come before the declaration's own range.
    markGenerated(block.getLBracLoc(), next[-1]->getEndLoc());
    markGenerated(block.getRBracLoc(), block.getRBracLoc());
    if (block.body_end() - next != 1)
      fail(block.getLBracLoc(), "a guard's block must hold one statement");
  }

  void checkLoop(const CompoundStmt &block) {
    if (calledBy(block.body_back()) != "ie_endFrame")
      fail(block.getRBracLoc(), "a loop's run is begun and not ended");
    for (const Stmt *stmt : block.body()) {
      if (const auto *loop = dyn_cast<OMPLoopDirective>(stmt))
        return checkSoloLoop(block, *loop);
      const auto *branch = dyn_cast<IfStmt>(stmt);
      if (const CallExpr *check = findCall(branch ? *branch->getCond() : *stmt,
                                           "ie_isCallPathValid"))
        checked.insert(funcIDIn(*check));
      if (branch && (findCall(*branch->getCond(), "ie_begin") ||
                     findCall(*branch->getCond(), "ie_beginTeam")))
        return keepFallback(block, branch);
    }
    fail(block.getLBracLoc(), "a rewritten loop has no fallback");
  }

  /// The pragma and the headers stay, and the innermost body has the branch.
  void checkSoloLoop(const CompoundStmt &block, const OMPLoopDirective &loop) {
    const auto tokens = tokensOf(unit, loop);
    const Stmt *body = loop.getRawStmt();
    for (unsigned depth = 0; body && depth < loop.getLoopsNumber(); ++depth) {
      body = body->IgnoreContainers();
      if (const auto *plain = dyn_cast<ForStmt>(body))
        body = plain->getBody();
      else
        body = isa<CXXForRangeStmt>(body)
                   ? cast<CXXForRangeStmt>(body)->getBody()
                   : nullptr;
    }
    const auto *inner = dyn_cast_or_null<CompoundStmt>(body);
    if (!tokens || !inner || inner->body_empty())
      return fail(loop.getBeginLoc(), "a rewritten loop has no fallback");
    markGenerated(block.getLBracLoc(),
                  unit.tokens[tokens->first - 1].getLocation());
    markGenerated(unit.tokens[tokens->last + 1].getLocation(),
                  block.getRBracLoc());
    // A barrier after the loop stands for the loop's own.
    const auto *nowait = loop.getSingleClause<OMPNowaitClause>();
    if (nowait &&
        llvm::any_of(block.body(), llvm::IsaPred<OMPBarrierDirective>))
      markGenerated(nowait->getBeginLoc(), nowait->getBeginLoc());
    keepFallback(*inner, dyn_cast<IfStmt>(inner->body_back()));
  }

  /// Of `block`, only what is inside the braces after `else` is the user's.
  void keepFallback(const CompoundStmt &block, const IfStmt *branch) {
    const auto *fallback =
        branch ? dyn_cast_or_null<CompoundStmt>(branch->getElse()) : nullptr;
    if (!fallback)
      return fail(block.getLBracLoc(), "a rewritten loop has no fallback");
    markGenerated(block.getLBracLoc(), fallback->getLBracLoc());
    markGenerated(fallback->getRBracLoc(), block.getRBracLoc());
  }

  /// It starts where the definition before it ends.
  void markHelperCopy(const FunctionDecl &copy) {
    size_t first = unit.tokens.indexOf(copy.getLocation()).value_or(0);
    while (first > 0 && unit.tokens[first - 1].isNot(tok::r_brace))
      --first;
    markGenerated(unit.tokens[first].getLocation(),
                  copy.getBody()->getEndLoc());
  }

  uint64_t funcIDIn(const CallExpr &call) {
    return funcIDOf(call.getNumArgs() > 0 ? *call.getArg(0) : call);
  }

  uint64_t funcIDOf(const Expr &constant) {
    Expr::EvalResult value;
    if (!constant.isValueDependent() && constant.EvaluateAsInt(value, unit.ast))
      return value.Val.getInt().getZExtValue();
    fail(constant.getBeginLoc(), "a funcID is not a constant");
    return 0;
  }

  void markGenerated(SourceLocation from, SourceLocation to) {
    const auto first = unit.tokens.indexOf(from),
               last = unit.tokens.indexOf(to);
    if (first && last && *first <= *last)
      isGenerated.set(*first, *last + 1);
  }

  void compare(ArrayRef<Word> original) {
    for (const auto &[index, token] : llvm::enumerate(unit.tokens.all())) {
      if (isGenerated[index] || token.is(tok::eof) ||
          !text.contains(token.getLocation()) ||
          isMark(unit, token.getLocation()) ||
          isRemoteFrame(unit, token.getLocation()))
        continue;
      const Word word = wordOf(unit, token);
      if (original.empty() || word.hash != original.front().hash ||
          word.line != original.front().line)
        return fail(token.getLocation(), "the text differs from the original");
      original = original.drop_front();
    }
    if (!original.empty())
      fail(unit.tokens.all().back().getLocation(),
           "some of the original is missing");
  }

  void fail(SourceLocation location, const Twine &message) {
    const PresumedLoc at = unit.sources().getPresumedLoc(location);
    if (fault.empty())
      fault = (Twine(at.isValid() ? at.getFilename() : "") + ":" +
               Twine(at.isValid() ? at.getLine() : 0) + ": " + message)
                  .str();
  }

  const Unit &unit;
  const CheckedText text;
  llvm::BitVector isGenerated; ///< By token.
  std::map<uint64_t, SourceLocation> flagged;
  std::set<uint64_t> checked;
  std::string fault;
};

} // namespace

std::vector<Word> transcribe(const Unit &unit, const FileTexts &edited) {
  const CheckedText text(unit, edited);
  std::vector<Word> words;
  for (const Token &token : unit.tokens.all())
    if (token.isNot(tok::eof) && text.contains(token.getLocation()))
      words.push_back(wordOf(unit, token));
  return words;
}

llvm::Error verify(const Command &command, const FileTexts &files,
                   ArrayRef<Word> original,
                   const std::set<uint64_t> &checkedElsewhere) {
  std::string fault;
  if (llvm::Error error = parse(command, files, [&](const Unit &unit) {
        fault = Verifier(unit, files).run(original, checkedElsewhere);
      }))
    return error;
  return fault.empty() ? llvm::Error::success()
                       : llvm::createStringError(fault);
}

} // namespace ie

#include "frontend/Conditionals.h"
#include "frontend/Files.h"
#include "frontend/TokenLog.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace ie {
namespace {

/// Macros and operators that GCC and Clang do not both define.
bool differsInDefinedness(StringRef name) {
  return name.starts_with("__clang") || name == "__llvm__" ||
         name.starts_with("__SANITIZE_") || name == "__has_feature" ||
         name == "__has_extension" || name == "__has_warning" ||
         name.starts_with("KMP_VERSION") || name.starts_with("_LIBGOMP") ||
         name.starts_with("__GCC_IEC_559") || name.starts_with("__FLT128") ||
         name.starts_with("__cpp_");
}

/// Those that both define, with different values.
bool differsInValue(StringRef name) {
  return name.starts_with("__GNUC_") || name == "__GNUG__" ||
         name == "_OPENMP" || name == "__GXX_ABI_VERSION" ||
         (name.starts_with("__has_") && !name.starts_with("__has_include"));
}

} // namespace

class Conditionals::Watcher : public PPCallbacks {
public:
  Watcher(Conditionals &result, Preprocessor &preprocessor,
          const TokenLog &tokens, bool sameCompiler)
      : result(result), preprocessor(preprocessor), tokens(tokens),
        sources(preprocessor.getSourceManager()), sameCompiler(sameCompiler) {}

  void MacroExpands(const Token &name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    if (preprocessor.isParsingIfOrElifDirective())
      noteUse(name, /*value=*/true);
  }
  void Defined(const Token &name, const MacroDefinition &,
               SourceRange) override {
    noteUse(name, /*value=*/false);
  }
  void If(SourceLocation at, SourceRange condition,
          ConditionValueKind) override {
    noteCondition(condition);
    open(at);
  }
  void Ifdef(SourceLocation at, const Token &name,
             const MacroDefinition &) override {
    noteUse(name, /*value=*/false);
    open(at);
  }
  void Ifndef(SourceLocation at, const Token &name,
              const MacroDefinition &definition) override {
    Ifdef(at, name, definition);
    stack.back().guard = name.getIdentifierInfo();
  }
  void Elifdef(SourceLocation at, const Token &name,
               const MacroDefinition &) override {
    noteUse(name, /*value=*/false);
    branch(at);
  }
  void Elifndef(SourceLocation at, const Token &name,
                const MacroDefinition &definition) override {
    Elifdef(at, name, definition);
  }
  void Elifdef(SourceLocation at, SourceRange, SourceLocation) override {
    branch(at);
  }
  void Elifndef(SourceLocation at, SourceRange, SourceLocation) override {
    branch(at);
  }
  void InclusionDirective(SourceLocation, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    ++directives;
  }
  void Elif(SourceLocation at, SourceRange condition, ConditionValueKind value,
            SourceLocation) override {
    if (value != CVK_NotEvaluated)
      noteCondition(condition);
    branch(at);
  }
  void Else(SourceLocation at, SourceLocation) override { branch(at); }
  void Endif(SourceLocation at, SourceLocation) override {
    if (stack.empty())
      return;
    endBranch();
    progressAtBranch.pop_back();
    Block block = std::move(stack.back());
    if (block.guard &&
        (block.branches.size() > 1 || !block.guard->hasMacroDefinition() ||
         !block.live || *block.live))
      block.guard = nullptr;
    stack.pop_back();
    lastClosedDepends = block.dependsOnCompiler;
    block.range.setEnd(at);
    (sources.isInSystemHeader(at) ? result.systemBlocks : result.blocks)
        .push_back(std::move(block));
  }
  void MacroDefined(const Token &name, const MacroDirective *) override {
    ++directives;
    if (insideDependentBlock() && !sources.isInSystemHeader(name.getLocation()))
      result.dependentMacros.insert(name.getIdentifierInfo()->getName());
  }
  void MacroUndefined(const Token &name, const MacroDefinition &,
                      const MacroDirective *directive) override {
    MacroDefined(name, directive);
  }
  // Comes after the callback for the directive that ends the skipping.
  void SourceRangeSkipped(SourceRange range, SourceLocation) override {
    if (lastClosedDepends || insideDependentBlock())
      result.noteNamesIn(sources.getExpansionRange(range).getAsRange(),
                         preprocessor);
  }

private:
  void forEachRawToken(SourceRange range,
                       llvm::function_ref<void(const Token &)> visit) const {
    findRawToken(preprocessor, sources.getExpansionRange(range).getAsRange(),
                 [&](const Token &token) {
                   visit(token);
                   return false;
                 });
  }
  void noteUse(const Token &token, bool value) {
    const StringRef name = token.getIdentifierInfo()->getName();
    conditionDepends |= differsInDefinedness(name) ||
                        result.dependentMacros.contains(name) ||
                        (value && differsInValue(name));
  }
  /// Finds the names that are undefined here, and so were never expanded.
  void noteCondition(SourceRange condition) {
    if (condition.isInvalid() || sources.isInSystemHeader(condition.getEnd()))
      return;
    forEachRawToken(condition, [&](const Token &token) {
      conditionDepends |=
          token.is(tok::raw_identifier) &&
          (differsInDefinedness(token.getRawIdentifier()) ||
           result.dependentMacros.contains(token.getRawIdentifier()));
    });
  }
  void open(SourceLocation at) {
    stack.push_back({{at, at}, {}, false});
    progressAtBranch.push_back(progress());
    branch(at);
  }
  void branch(SourceLocation at) {
    const bool depends = std::exchange(conditionDepends, false);
    lastClosedDepends = false;
    if (stack.empty())
      return;
    endBranch();
    stack.back().branches.push_back(at);
    if (!sameCompiler && !sources.isInSystemHeader(at))
      stack.back().dependsOnCompiler |= depends || insideDependentBlock();
  }
  size_t progress() const { return tokens.all().size() + directives; }
  void endBranch() {
    if (std::exchange(progressAtBranch.back(), progress()) != progress())
      stack.back().live = stack.back().branches.size() - 1;
  }
  bool insideDependentBlock() const {
    return !stack.empty() && stack.back().dependsOnCompiler;
  }

  Conditionals &result;
  Preprocessor &preprocessor;
  const TokenLog &tokens;
  const SourceManager &sources;
  const bool sameCompiler;
  std::vector<Block> stack;
  std::vector<size_t> progressAtBranch; ///< One for each of `stack`.
  size_t directives = 0;
  bool conditionDepends = false, lastClosedDepends = false;
};

void Conditionals::watch(Preprocessor &preprocessor, const TokenLog &tokens,
                         bool sameCompiler) {
  isSameCompiler = sameCompiler;
  preprocessor.addPPCallbacks(
      std::make_unique<Watcher>(*this, preprocessor, tokens, sameCompiler));
}

void Conditionals::noteNamesIn(SourceRange range,
                               const Preprocessor &preprocessor) {
  StringRef previous;
  findRawToken(preprocessor, range, [&](const Token &token) {
    const StringRef name =
        token.is(tok::raw_identifier) ? token.getRawIdentifier() : "";
    if (previous == "define" || previous == "undef")
      dependentMacros.insert(name);
    else if (token.is(tok::l_paren) && !previous.empty())
      hiddenNames.insert(previous);
    previous = name;
    return false;
  });
}

// The locations of one file are consecutive, so plain comparisons suffice.
bool Conditionals::isBalanced(SourceRange range) const {
  const auto inside = [&](SourceLocation at) {
    return range.getBegin() < at && at < range.getEnd();
  };
  return llvm::all_of(llvm::concat<const Block>(blocks, systemBlocks),
                      [&](const Block &block) {
                        return inside(block.range.getEnd())
                                   ? inside(block.range.getBegin())
                                   : llvm::none_of(block.branches, inside);
                      });
}

bool Conditionals::expandsDifferently(StringRef name) const {
  return macroDependsOnCompiler(name) ||
         (!isSameCompiler &&
          (differsInValue(name) || name.contains("INT_FAST")));
}

bool Conditionals::hasDifferences() const {
  return llvm::any_of(blocks, std::mem_fn(&Block::dependsOnCompiler));
}

bool Conditionals::dependsOnCompiler(SourceRange range) const {
  return llvm::any_of(blocks, [&](const Block &block) {
    return block.dependsOnCompiler &&
           !(range.getEnd() < block.range.getBegin()) &&
           !(block.range.getEnd() < range.getBegin());
  });
}

} // namespace ie

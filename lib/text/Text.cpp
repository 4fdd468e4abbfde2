#include "text/Text.h"
#include "analysis/Address.h"
#include "analysis/Variables.h"
#include "frontend/Files.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "clang/AST/Expr.h"
#include "clang/AST/StmtOpenMP.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace ie {
namespace {

SourceRange fileRangeOf(const Unit &unit, TokenRange tokens) {
  return unit.sources()
      .getExpansionRange(SourceRange(unit.tokens[tokens.first].getLocation(),
                                     unit.tokens[tokens.last].getLocation()))
      .getAsRange();
}

/// The first raw token in a range of one file that `matches`. It is given the
/// word of a directive as `#word`, and every other identifier as it stands.
std::optional<SourceLocation>
findWord(const Unit &unit, SourceRange range,
         llvm::function_ref<bool(StringRef, SourceLocation)> matches) {
  bool isAfterHash = false;
  return findRawToken(unit.preprocessor, range, [&](const Token &token) {
    const bool isDirective = std::exchange(
        isAfterHash, token.is(tok::hash) && token.isAtStartOfLine());
    return token.is(tok::raw_identifier) &&
           matches((isDirective ? "#" : "") + token.getRawIdentifier().str(),
                   token.getLocation());
  });
}

/// The first identifier that `matches`, or whose macro leads to one that does.
std::optional<SourceLocation>
findThroughMacros(const Unit &unit, SourceRange range,
                  llvm::function_ref<bool(StringRef)> matches) {
  llvm::StringSet<> seen;
  return findWord(unit, range, [&](StringRef word, SourceLocation at) {
    llvm::SmallVector<StringRef> pending = {word};
    while (!pending.empty()) {
      const StringRef name = pending.pop_back_val();
      if (!seen.insert(name).second)
        continue;
      if (matches(name))
        return true;
      const IdentifierInfo *identifier =
          unit.preprocessor.getIdentifierInfo(name);
      if (const MacroInfo *macro =
              unit.preprocessor.getMacroDefinitionAtLoc(identifier, at)
                  .getMacroInfo())
        for (const Token &token : macro->tokens())
          if (token.is(tok::identifier))
            pending.push_back(token.getIdentifierInfo()->getName());
    }
    return false;
  });
}

/// A name that a macro left unexpanded would expand again in a copy.
bool wouldExpandAgain(const Unit &unit, const Token &token) {
  if (token.isAnnotation() || !token.isExpandDisabled())
    return false;
  const MacroInfo *macro =
      unit.preprocessor.getMacroInfo(token.getIdentifierInfo());
  return !macro || macro->isFunctionLike() || macro->getNumTokens() != 1 ||
         macro->tokens()[0].getIdentifierInfo() != token.getIdentifierInfo();
}

bool isOnlyRead(const VarDecl &variable, const Stmt &code) {
  int otherUses = 0;
  forEachDescendant(code, [&](const Stmt &stmt) {
    const auto *load = dyn_cast<ImplicitCastExpr>(&stmt);
    if (load && load->getCastKind() == CK_LValueToRValue)
      otherUses -=
          stepOf(wholeObjectOf(*load->getSubExpr())).variable == &variable;
    otherUses += isa<DeclRefExpr>(stmt) &&
                 cast<DeclRefExpr>(stmt).getDecl() == &variable;
  });
  return otherUses <= 0;
}

} // namespace

Position presumedPosition(const Unit &unit, SourceLocation location) {
  const PresumedLoc at = unit.sources().getPresumedLoc(location);
  if (at.isInvalid())
    return {};
  return {at.getFilename(), at.getLine(), at.getColumn()};
}

Refusal refusalAt(const Unit &unit, Reason reason, SourceRange where) {
  constexpr size_t longest = 80;
  const SourceManager &sources = unit.sources();

  StringRef text = Lexer::getSourceText(sources.getExpansionRange(where),
                                        sources, unit.ast.getLangOpts());
  // The calls that a range `for` implies have only its colon.
  if (text == ":") {
    const auto [file, offset] =
        sources.getDecomposedExpansionLoc(where.getBegin());
    const StringRef all = sources.getBufferData(file);
    text =
        all.slice(all.rfind('\n', offset) + 1, all.find('\n', offset)).trim();
  }
  const StringRef shown =
      text.substr(0, std::min(text.find_first_of("\r\n"), longest)).rtrim();
  return {reason,
          shown.str() + (shown.size() < text.rtrim().size() ? " ..." : ""),
          presumedPosition(unit, where.getBegin())};
}

Refusal refusalAt(const Unit &unit, Reason reason, const Stmt &where) {
  return refusalAt(unit, reason, where.getSourceRange());
}

std::optional<TokenRange> tokensOf(const Unit &unit, SourceRange range) {
  const auto first = unit.tokens.indexOf(range.getBegin());
  const auto last = unit.tokens.indexOf(range.getEnd());
  if (!first || !last || *last < *first)
    return std::nullopt;
  return TokenRange{*first, *last};
}

bool isOptedOut(const Unit &unit, const Stmt &loop) {
  const std::optional<TokenRange> tokens =
      isa<OMPExecutableDirective>(loop) ? tokensOf(unit, loop) : std::nullopt;
  return unit.directives.apply(Directives::Word::Off, loop.getBeginLoc(),
                               tokens ? tokens->last : 0, unit.sources());
}

bool isTrusted(const Unit &unit, SourceLocation start) {
  return unit.directives.apply(Directives::Word::Trust, start, 0,
                               unit.sources());
}

bool mentions(const Unit &unit, TokenRange tokens,
              std::initializer_list<StringRef> names) {
  return findThroughMacros(
             unit, fileRangeOf(unit, tokens),
             [&](StringRef name) { return llvm::is_contained(names, name); })
      .has_value();
}

bool spansConditional(const Unit &unit, TokenRange tokens) {
  return mentions(unit, tokens,
                  {"#if", "#ifdef", "#ifndef", "#elif", "#elifdef", "#elifndef",
                   "#else", "#endif"});
}

bool spansDirective(const Unit &unit, TokenRange tokens) {
  return findWord(unit, fileRangeOf(unit, tokens),
                  [](StringRef word, SourceLocation) {
                    return word.starts_with("#");
                  })
      .has_value();
}

std::optional<Refusal> checkCopyable(const Unit &unit, const Stmt &code,
                                     TokenRange tokens) {
  const SourceRange range = fileRangeOf(unit, tokens);
  if (!unit.sources().isWrittenInSameFile(range.getBegin(), range.getEnd()) ||
      !unit.conditionals.isBalanced(range))
    return refusalAt(unit, Reason::NotEditable, code);
  // The compiler is not asked how it reads a system header.
  if (unit.sources().isInSystemHeader(range.getBegin()) &&
      spansConditional(unit, tokens))
    return refusalAt(unit, Reason::CompilerDependent, code);
  if (const auto at = findThroughMacros(unit, range, [](StringRef name) {
        return llvm::is_contained<std::initializer_list<StringRef>>(
            {"#define", "#undef", "#include", "#line", "__COUNTER__",
             "push_macro", "pop_macro", "asm", "__asm__", "__label__"},
            name);
      }))
    return refusalAt(unit, Reason::NotCopyable, SourceRange(*at));

  // The copy is indented.
  if (anyIn(code, [](const Stmt &stmt) {
        const auto *place = dyn_cast<SourceLocExpr>(&stmt);
        return place &&
               (place->getIdentKind() == SourceLocIdentKind::Column ||
                place->getIdentKind() == SourceLocIdentKind::SourceLocStruct);
      }))
    return refusalAt(unit, Reason::NotCopyable, code);

  // A constant may exist twice, unless its address is used. Counting tokens
  // also finds what lambdas hide.
  std::set<size_t> constants;
  forEachDescendant(code, [&](const Stmt &stmt) {
    const auto *declaration = dyn_cast<DeclStmt>(&stmt);
    if (!declaration ||
        !llvm::all_of(declaration->decls(), [&](const Decl *decl) {
          const auto *variable = dyn_cast<VarDecl>(decl);
          return variable && isConstant(*variable) && variable->hasInit() &&
                 !hasDynamicInitialiser(*variable) &&
                 isOnlyRead(*variable, code);
        }))
      return;
    if (const auto own = tokensOf(unit, stmt.getSourceRange()))
      for (size_t i = own->first; i <= own->last; ++i)
        constants.insert(i);
  });
  bool inPragma = false;
  for (size_t i = tokens.first; i <= tokens.last; ++i) {
    const Token &token = unit.tokens[i];
    inPragma = token.is(tok::annot_pragma_openmp) ||
               (inPragma && token.isNot(tok::annot_pragma_openmp_end));
    if (wouldExpandAgain(unit, token) ||
        (!inPragma && !constants.count(i) &&
         token.isOneOf(tok::kw_static, tok::kw_thread_local, tok::kw___thread,
                       tok::kw__Thread_local)))
      return refusalAt(unit, Reason::NotCopyable,
                       SourceRange(token.getLocation()));
  }
  return std::nullopt;
}

std::optional<Refusal> checkOpenMPWords(const Unit &unit, SourceLocation at) {
  for (StringRef word :
       {"omp", "parallel", "barrier", "nowait", "monotonic", "dynamic",
        "guided", "schedule(", "firstprivate(", "reduction("}) {
    const bool takesArguments = word.consume_back("(");
    const MacroInfo *macro =
        unit.preprocessor
            .getMacroDefinitionAtLoc(unit.preprocessor.getIdentifierInfo(word),
                                     at)
            .getMacroInfo();
    if (macro && (takesArguments || macro->isObjectLike()))
      return Refusal{Reason::NotCopyable, "#define " + word.str(),
                     presumedPosition(unit, at)};
  }
  return std::nullopt;
}

std::optional<SourceLocation> findCompilerDependence(const Unit &unit,
                                                     SourceRange code) {
  const SourceRange range = unit.sources().getExpansionRange(code).getAsRange();
  if (range.isInvalid() || unit.sources().isInSystemHeader(range.getBegin()))
    return std::nullopt;
  if (unit.conditionals.dependsOnCompiler(range))
    return range.getBegin();
  return findThroughMacros(unit, range, [&](StringRef name) {
    return unit.conditionals.macroDependsOnCompiler(name);
  });
}

} // namespace ie

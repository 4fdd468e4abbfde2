// Where a guard that holds flags can stand.

#include "frontend/Files.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "summary/Outline.h"
#include "text/Wrap.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace ie {
namespace {

/// A lambda that is constexpr only because it can be may stop being so, unless
/// a global's initialiser can call it: that would silently run later.
bool isDeclaredConstexpr(const Unit &unit, const FunctionDecl &function) {
  if (!function.isConstexpr() || !isLambdaCallOperator(&function))
    return function.isConstexpr();
  const auto *outer =
      dyn_cast_or_null<FunctionDecl>(cast<CXXMethodDecl>(function)
                                         .getParent()
                                         ->getDeclContext()
                                         ->getNonClosureAncestor());
  if (!outer || !outer->hasBody() || isDeclaredConstexpr(unit, *outer))
    return true;
  const auto first = unit.tokens.indexOf(
      cast<CXXMethodDecl>(function).getParent()->getLocation());
  const auto body = unit.tokens.indexOf(function.getBody()->getBeginLoc());
  return !first || !body ||
         llvm::any_of(unit.tokens.all().slice(*first, *body - *first),
                      [](const Token &token) {
                        return token.isOneOf(tok::kw_constexpr,
                                             tok::kw_consteval);
                      });
}

bool mayCallRuntime(const Unit &unit, const FunctionDecl &function) {
  return !isDeclaredConstexpr(unit, function) &&
         !isa<CoroutineBodyStmt>(function.getBody()) &&
         !OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(&function) &&
         !function.hasAttr<OMPDeclareSimdDeclAttr>();
}

/// True if control can enter `stmt` past its start, or leave it by a jump that
/// runs no cleanup.
bool isCrossedByJump(const FunctionDecl &function, const Stmt &stmt) {
  llvm::DenseSet<const Stmt *> labels, jumps;
  bool isCrossed = false;
  forEachDescendant(stmt, [&](const Stmt &inner) {
    const auto *assembly = dyn_cast<GCCAsmStmt>(&inner);
    if (const auto *branch = dyn_cast<SwitchStmt>(&inner))
      for (const SwitchCase *label = branch->getSwitchCaseList(); label;
           label = label->getNextSwitchCase())
        jumps.insert(label);
    else if (isa<SwitchCase>(inner))
      isCrossed |= !jumps.contains(&inner);
    else if (isa<LabelStmt>(inner))
      labels.insert(&inner);
    else if (isa<GotoStmt>(inner))
      jumps.insert(&inner);
    isCrossed |=
        isa<IndirectGotoStmt>(inner) || (assembly && assembly->isAsmGoto());
  });
  if (!labels.empty())
    forEachDescendant(*function.getBody(), [&](const Stmt &any) {
      if (const auto *jump = dyn_cast<GotoStmt>(&any))
        isCrossed |= labels.contains(jump->getLabel()->getStmt()) &&
                     !jumps.contains(jump);
      else if (const auto *address = dyn_cast<AddrLabelExpr>(&any))
        isCrossed |= labels.contains(address->getLabel()->getStmt());
    });
  return isCrossed;
}

/// True if text that gave the parser no token has a pragma, or a macro that may
/// be one for another compiler.
bool mayHoldPragma(const Unit &unit, SourceRange gap) {
  bool isDirective = false;
  const auto mayBePragma = [&](const Token &token) {
    if (token.isAtStartOfLine())
      isDirective = token.is(tok::hash);
    return token.getLocation() != gap.getEnd() &&
           token.is(tok::raw_identifier) &&
           (!isDirective || token.getRawIdentifier() == "pragma");
  };
  return findRawToken(unit.preprocessor, gap, mayBePragma).has_value();
}

/// Widens `range` over such pragmas as `GCC ivdep`, which must stay next to
/// their loop, and which Clang may not even know.
std::optional<SourceRange>
withLeadingPragmas(const Unit &unit, const Stmt &stmt, SourceRange range) {
  const SourceManager &sources = unit.sources();
  size_t previous = unit.tokens.indexOf(stmt.getBeginLoc()).value_or(1) - 1;
  while (unit.tokens[previous].is(tok::annot_pragma_loop_hint))
    --previous;
  if (!unit.tokens[previous].isOneOf(tok::semi, tok::l_brace, tok::r_brace,
                                     tok::r_paren, tok::colon, tok::kw_else,
                                     tok::kw_do, tok::annot_pragma_openmp_end))
    return std::nullopt; // An attribute, or a pragma that Clang acts on.
  const SourceLocation start = endOfToken(
      unit,
      sources.getExpansionRange(unit.tokens[previous].getLocation()).getEnd());
  const SourceRange gap(start, range.getBegin());
  if (!sources.isWrittenInSameFile(start, gap.getEnd()) ||
      !mayHoldPragma(unit, gap))
    return range;
  // Another compiler may find a declaration there, which a block would hide.
  if (unit.conditionals.dependsOnCompiler(gap))
    return std::nullopt;
  return SourceRange(start, range.getEnd());
}

} // namespace

std::optional<SourceRange>
guardRange(const Unit &unit, const FunctionDecl &function, const Stmt &stmt) {
  if (!mayCallRuntime(unit, function) || isa<CXXTryStmt>(stmt))
    return std::nullopt;
  const std::optional<SourceRange> range = editableRange(unit, stmt);
  if (!range || isCrossedByJump(function, stmt))
    return std::nullopt;
  if (!unit.conditionals.isBalanced(*range) &&
      unit.conditionals.dependsOnCompiler(*range))
    return std::nullopt;
  return &stmt == function.getBody() ? range
                                     : withLeadingPragmas(unit, stmt, *range);
}

} // namespace ie

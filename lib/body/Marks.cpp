#include "body/Marks.h"
#include "analysis/Inlining.h"
#include "analysis/Variables.h"
#include "text/Wrap.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace ie {
namespace {

using Marks = std::vector<std::pair<size_t, std::string>>;

/// Empty if it has no list of parameters to put them after.
Marks marksOfLambda(const FunctionDecl &lambda, const Unit &unit) {
  const FunctionTypeLoc type = lambda.getFunctionTypeLoc();
  if (!type || type.getRParenLoc().isInvalid())
    return {};
  const auto close = unit.tokens.indexOf(type.getRParenLoc());
  const auto body = unit.tokens.indexOf(lambda.getBody()->getBeginLoc());
  if (!close || !body || unit.tokens[*close].isNot(tok::r_paren))
    return {};
  size_t end = *close + 1;
  while (unit.tokens[end].isOneOf(tok::kw_mutable, tok::kw_constexpr,
                                  tok::kw_noexcept))
    ++end;
  if (end != *body && unit.tokens[end].isNot(tok::arrow))
    return {};
  return {{*close + 1, "IE_MARK_INLINED_BEFORE"},
          {end, "IE_MARK_INLINED_AFTER"}};
}

Marks marksOfFunction(const FunctionDecl &function, const Unit &unit) {
  const auto first = unit.tokens.indexOf(function.getInnerLocStart());
  if (!first)
    return {};
  return {{*first, function.isInlined() ? "IE_MARK_INLINED"
                                        : "IE_MARK_INLINE IE_MARK_INLINED"}};
}

} // namespace

std::optional<Marks> marksFor(const FunctionDecl &function, const Unit &unit) {
  const GVALinkage linkage = unit.ast.GetGVALinkageForFunction(&function);
  if (function.hasAttr<AlwaysInlineAttr>() || linkage == GVA_StrongExternal)
    return Marks();
  // A lambda has its function's processor, which its caller may lack.
  const auto *outer =
      dyn_cast_or_null<FunctionDecl>(function.getParentFunctionOrMethod());
  Marks marks;
  if (!function.hasAttr<NoInlineAttr>() && !setsGccOptions(unit.ast) &&
      !(outer && outer->hasAttr<TargetAttr>()))
    marks = isLambdaCallOperator(&function)
                ? marksOfLambda(function, unit)
                : marksOfFunction(patternOf(function), unit);
  const auto startsItsText = [&](const std::pair<size_t, std::string> &mark) {
    const auto at = [&](size_t token) {
      return unit.sources().getExpansionLoc(unit.tokens[token].getLocation());
    };
    return at(mark.first - 1) != at(mark.first);
  };
  if (!marks.empty() && llvm::all_of(marks, startsItsText))
    return marks;
  return linkage == GVA_Internal ? std::optional(Marks()) : std::nullopt;
}

std::optional<size_t> placeForPrototype(const FunctionDecl &helper,
                                        const FunctionDecl &caller,
                                        const Unit &unit) {
  const auto first = unit.tokens.indexOf(caller.getBeginLoc());
  const bool isPlain =
      helper.getTemplatedKind() == FunctionDecl::TK_NonTemplate &&
      caller.getTemplatedKind() == FunctionDecl::TK_NonTemplate &&
      caller.getLexicalDeclContext()->Equals(helper.getDeclContext()) &&
      llvm::none_of(helper.parameters(),
                    std::mem_fn(&ParmVarDecl::hasDefaultArg));
  return isPlain && first && *first && caller.getBeginLoc().isFileID() &&
                 isEditable(unit, caller.getBeginLoc()) &&
                 unit.tokens[*first - 1].isOneOf(tok::semi, tok::r_brace)
             ? first
             : std::nullopt;
}

} // namespace ie

// Drafter: the functions to copy, and the pragmas that the copies drop.

#include "body/Drafter.h"
#include "frontend/Walk.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ie {
namespace {

/// The message of a failed assertion does not count.
bool usesOwnName(const Stmt &code) {
  const std::optional<CallParts> call = asCall(code);
  if (call && call->callee && call->callee->isNoReturn() &&
      call->callee->isExternC())
    return false;
  const auto *place = dyn_cast<SourceLocExpr>(&code);
  bool found = isa<PredefinedExpr>(code) ||
               (place && place->getIdentKind() != SourceLocIdentKind::Line);
  forEachChild(code, [&](const Stmt &child) { found |= usesOwnName(child); });
  return found;
}

/// An explicit instantiation of a class, `extern` or not, skips member
/// templates.
const char *prefixFor(const FunctionDecl &helper) {
  if (const auto *method = dyn_cast<CXXMethodDecl>(&helper))
    return method->isDependentContext() && !method->getParent()->isLocalClass()
               ? "template <int = 0> "
               : "";
  return helper.getStorageClass() == SC_None ? "IE_HELPER " : "";
}

} // namespace

std::optional<Refusal> Drafter::addHelper(const Frame &frame) {
  const CallExpr &call = *body.helperCalls.at(&frame);
  const FunctionDecl *pattern =
      frame.function->getTemplateInstantiationPattern();
  pattern = pattern ? pattern : frame.function;
  const FunctionTemplateDecl *generic = pattern->getDescribedFunctionTemplate();
  const auto definition = tokensOf(unit, generic ? generic->getSourceRange()
                                                 : pattern->getSourceRange());
  const auto name = unit.tokens.indexOf(pattern->getLocation());
  const auto callee =
      tokensIn(*frame.caller, {call.getCallee()->IgnoreImpCasts()->getExprLoc(),
                               call.getCallee()->getEndLoc()});
  if (!definition || !name || !callee || !spelledRange(unit, *definition) ||
      unit.tokens[*name + 1].isNot(tok::l_paren) ||
      unit.tokens[callee->last + 1].isNot(tok::l_paren) ||
      unit.tokens[definition->first - 1].is(tok::string_literal))
    return refusalAt(unit, Reason::NotEditable, call);
  const TokenRange code = *tokensOf(unit, *pattern->getBody());
  if (usesOwnName(*frame.function->getBody()))
    return refusalAt(unit, Reason::NotCopyable, call);
  if (auto refusal = checkCopyable(unit, *frame.function->getBody(), code))
    return refusal;

  if (const auto last = unit.tokens.indexOf(call.getRParenLoc()))
    coverage.edited.insert({scopes.at(frame.caller), *last});
  size_t callName = callee->first;
  while (callName < callee->last && unit.tokens[callName + 1].isNot(tok::less))
    ++callName;
  const Scope::Helper helper = {*definition,
                                *name,
                                *name + 1,
                                callName,
                                callee->last + 1,
                                scopes.at(frame.caller),
                                generic ? "" : prefixFor(*pattern)};
  const auto known = llvm::find_if(blueprint.scopes, [&](const Scope &scope) {
    return scope.helper && scope.helper->caller == helper.caller &&
           scope.helper->callName == callName;
  });
  scopes[&frame] = size_t(known - blueprint.scopes.begin());
  if (known == blueprint.scopes.end())
    blueprint.scopes.emplace_back().helper = helper;
  else if (known->helper->name != helper.name)
    return refusalAt(unit, Reason::InstancesDiffer, call);
  return std::nullopt;
}

std::optional<Refusal> Drafter::dropPragmas(ArrayRef<Body::Located> pragmas) {
  for (const Body::Located &pragma : pragmas) {
    if (!scopes.count(pragma.frame))
      continue;
    std::optional<TokenRange> tokens =
        tokensIn(*pragma.frame, pragma.stmt->getBeginLoc());
    // An attribute, `[[omp::directive(...)]]`, has no such tokens.
    if (!tokens || unit.tokens[tokens->first].isNot(tok::annot_pragma_openmp))
      return refusalAt(unit, Reason::NotEditable, *pragma.stmt);
    while (unit.tokens[tokens->last].isNot(tok::annot_pragma_openmp_end))
      ++tokens->last;
    blueprint.scopes[scopeOf(*pragma.frame)].dropped[tokens->first] = *tokens;
  }
  return std::nullopt;
}

std::optional<Refusal> Drafter::copyHelpers() {
  for (const Frame &frame : llvm::drop_begin(body.frames))
    if (auto refusal = addHelper(frame))
      return refusal;
  for (const Frame &frame : body.frames)
    forEachDescendant(body.codeOf(frame), [&](const Stmt &stmt) {
      const auto *call = dyn_cast<CallExpr>(&stmt);
      for (const SourceLocation at :
           {stmt.getBeginLoc(), call ? call->getRParenLoc() : SourceLocation()})
        if (const auto token = unit.tokens.indexOf(at))
          coverage.present.insert({scopes.at(&frame), *token});
    });

  return std::nullopt;
}

std::optional<TokenRange> Drafter::tokensIn(const Frame &frame,
                                            SourceRange range) const {
  const Scope &scope = blueprint.scopes[scopeOf(frame)];
  const TokenRange whole =
      scope.helper ? scope.helper->definition : blueprint.construct->body;
  const std::optional<TokenRange> tokens = tokensOf(unit, range);
  return tokens && whole.first <= tokens->first && tokens->last <= whole.last
             ? tokens
             : std::nullopt;
}

} // namespace ie

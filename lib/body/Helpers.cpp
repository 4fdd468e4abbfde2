// Drafter: the functions to copy, and the pragmas that the copies drop.

#include "analysis/Inlining.h"
#include "body/Drafter.h"
#include "body/Marks.h"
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

/// After any qualifier.
SourceLocation nameIn(const CallExpr &call) {
  const Expr *callee = call.getCallee()->IgnoreImpCasts();
  const auto *name = dyn_cast<DeclRefExpr>(callee);
  return name ? name->getLocation() : callee->getExprLoc();
}

} // namespace

std::optional<Scope::Helper> Drafter::renamed(const Frame &frame) const {
  const auto &[call, entrance, dropsResult] = body.helperCalls.at(&frame);
  const FunctionDecl &pattern = patternOf(*frame.function);
  const FunctionTemplateDecl *generic = pattern.getDescribedFunctionTemplate();
  const auto definition = tokensOf(unit, generic ? generic->getSourceRange()
                                                 : pattern.getSourceRange());
  const auto name = tokensOf(unit, pattern.getNameInfo().getSourceRange());
  const bool isFunctor = entrance == Entrance::CallOperator;
  const auto callee = tokensIn(
      *frame.caller,
      isFunctor ? SourceRange(frame.call.object->getEndLoc())
                : SourceRange(nameIn(*call), call->getCallee()->getEndLoc()));
  if (!definition || !name || !callee || !spelledRange(unit, *definition) ||
      unit.tokens[name->last + 1].isNot(tok::l_paren) ||
      unit.tokens[callee->last + 1].isNot(tok::l_paren) ||
      unit.tokens[definition->first - 1].is(tok::string_literal))
    return std::nullopt;
  const size_t callName = callee->first + isFunctor;
  Scope::Helper helper = {*entrance,
                          *definition,
                          {name->first, name->last + 1},
                          {callName, callee->last + 1},
                          scopeOf(*frame.caller),
                          generic ? "" : prefixFor(pattern)};
  if (!isa<CXXMethodDecl>(pattern) && callName < definition->first)
    helper.prototype = {
        *placeForPrototype(*frame.function, *frame.caller->function, unit),
        tokensOf(unit, *pattern.getBody())->first - 1};
  return helper;
}

std::optional<Scope::Helper> Drafter::handedOver(const Frame &frame) const {
  const TokenRange code = *tokensOf(unit, *frame.function->getBody());
  const auto call = tokensIn(
      *frame.caller, body.helperCalls.at(&frame).expr->getSourceRange());
  if (!call)
    return std::nullopt;
  Scope::Helper helper = {Entrance::Handover, code, code, *call,
                          scopeOf(*frame.caller)};
  helper.marks = *marksFor(*frame.function, unit);
  for (const Frame *outer = frame.caller; outer && !helper.host;
       outer = outer->caller)
    if (blueprint.textOf(scopeOf(*outer)).contains(code))
      helper.host = scopeOf(*outer);
  return helper;
}

std::optional<Refusal> Drafter::addHelper(const Frame &frame) {
  const auto &[call, entrance, dropsResult] = body.helperCalls.at(&frame);
  const bool isHandover = entrance == Entrance::Handover;
  std::optional<Scope::Helper> helper =
      isHandover ? handedOver(frame) : renamed(frame);
  const auto last = unit.tokens.indexOf(call->getRParenLoc());
  if (!helper || !last)
    return refusalAt(unit, Reason::NotEditable, *call);
  const Stmt &code = *frame.function->getBody();
  if (!isHandover && usesOwnName(code))
    return refusalAt(unit, Reason::NotCopyable, *call);
  if (auto refusal = checkCopyable(unit, code, *tokensOf(unit, code)))
    return refusal;

  helper->closes = *last;
  coverage.edited.insert({helper->caller, *last});
  const auto known = llvm::find_if(blueprint.scopes, [&](const Scope &scope) {
    return scope.helper && scope.helper->caller == helper->caller &&
           scope.helper->closes == helper->closes;
  });
  scopes[&frame] = size_t(known - blueprint.scopes.begin());
  if (known == blueprint.scopes.end())
    blueprint.scopes.emplace_back().helper = helper;
  else if (known->helper->name.first != helper->name.first ||
           (isHandover && known->helper->marks != helper->marks))
    return refusalAt(unit, Reason::InstancesDiffer, *call);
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

void Drafter::inlineCallersOf(const Frame &callee) {
  for (const Frame *frame = callee.caller; frame->caller;
       frame = frame->caller) {
    Scope::Helper &helper = *blueprint.scopes[scopeOf(*frame)].helper;
    if (helper.entrance == Entrance::Handover ||
        resistsInlining(*frame->function) ||
        effects.isRecursive(*frame->function))
      return;
    if (auto marks = marksFor(*frame->function, unit))
      helper.marks = std::move(*marks);
  }
}

std::optional<Refusal> Drafter::copyHelpers() {
  for (const Frame &frame : llvm::drop_begin(body.frames))
    if (auto refusal = addHelper(frame))
      return refusal;
  for (const Frame &frame : llvm::drop_begin(body.frames))
    if (const Scope::Helper &helper = *blueprint.scopes[scopeOf(frame)].helper;
        helper.entrance == Entrance::Handover && !helper.host)
      inlineCallersOf(frame);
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
  const std::optional<TokenRange> tokens = tokensOf(unit, range);
  return tokens && blueprint.textOf(scopeOf(frame)).contains(*tokens)
             ? tokens
             : std::nullopt;
}

} // namespace ie

// Drafter: run-time checks on plain accesses.

#include "body/Drafter.h"
#include "frontend/Walk.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ie {

namespace {

/// True if a global that a callee touches can be named at the call.
bool canName(const Access &access, size_t callToken, const Unit &unit) {
  const VarDecl *global = globalOf(access, unit.ast);
  const auto declared =
      global ? unit.tokens.indexOf(global->getLocation()) : std::nullopt;
  if (!declared || *declared > callToken ||
      global->getType()->isIncompleteType())
    return false;
  if (unit.ast.getLangOpts().CPlusPlus)
    return true;
  // C has no `::`, so any use of the name in the caller may be one that hides
  // it.
  const FunctionDecl &caller = *access.frame->function;
  const auto function = tokensOf(unit, caller.getSourceRange());
  return function && !mentions(unit, *function, {global->getName()}) &&
         llvm::none_of(caller.decls(), [&](const Decl *decl) {
           return isa<NamedDecl>(decl) &&
                  cast<NamedDecl>(decl)->getIdentifier() ==
                      global->getIdentifier();
         });
}

} // namespace

std::optional<WatchEdit>
Drafter::watchOfElement(const Access &access,
                        const CXXForRangeStmt &loop) const {
  const auto declaration =
      tokensIn(*access.frame,
               {loop.getLoopVarStmt()->getBeginLoc(), loop.getColonLoc()});
  const auto loopBody = tokensOf(unit, *loop.getBody());
  if (!declaration || !loopBody || access.object != access.site ||
      access.object->IgnoreImpCasts()->getType()->isPointerType() ||
      !isa<UnaryOperator, CXXOperatorCallExpr>(access.object->IgnoreImpCasts()))
    return std::nullopt;
  return WatchEdit{WatchEdit::Form::RangeElement,
                   {declaration->first, declaration->last - 1},
                   "",
                   *loopBody,
                   0};
}

std::optional<WatchEdit> Drafter::watchOf(const Access &access) const {
  const auto watch = [&](WatchEdit::Form form, SourceRange range,
                         std::string name = "") {
    const std::optional<TokenRange> tokens = tokensIn(*access.frame, range);
    return tokens
               ? std::optional(WatchEdit{form, *tokens, std::move(name), {}, 0})
               : std::nullopt;
  };
  if (const auto range = body.rangeLoads.find(access.site);
      range != body.rangeLoads.end())
    return watchOfElement(access, *range->second);
  if (body.captureLoads.count(access.site))
    return std::nullopt;
  if (access.container && !access.writes)
    return watch(WatchEdit::Form::Container,
                 spelled(*access.container).getSourceRange());
  const bool isCall =
      isa<CallExpr>(access.site) && !isa<CXXOperatorCallExpr>(access.site);
  if (!access.object) {
    const auto edit =
        watch(WatchEdit::Form::Call, access.site->getSourceRange(),
              (unit.ast.getLangOpts().CPlusPlus ? "::" : "") + access.global);
    return isCall && edit && canName(access, edit->tokens.first, unit)
               ? edit
               : std::nullopt;
  }
  const Expr &object = spelled(*access.object);
  if (const auto *self = dyn_cast<CXXThisExpr>(&object);
      self && self->isImplicit())
    return isCall ? watch(WatchEdit::Form::Call, access.site->getSourceRange(),
                          "*this")
                  : std::nullopt;
  const auto *conversion = dyn_cast<CXXMemberCallExpr>(&object);
  const QualType type = access.objectIsPointer
                            ? access.object->getType()->getPointeeType()
                            : object.getType();
  if ((conversion &&
       isa_and_nonnull<CXXConversionDecl>(conversion->getMethodDecl())) ||
      isa<InitListExpr>(object) || isPacked(object) ||
      holds<CompoundLiteralExpr>(object) || type->isIncompleteType() ||
      (access.objectIsPointer && !object.getType()->isPointerType() &&
       !object.getType()->isArrayType()) ||
      (!access.objectIsPointer && !object.isGLValue()))
    return std::nullopt;
  return watch(access.objectIsPointer ? WatchEdit::Form::Pointer
               : access.isWhole       ? WatchEdit::Form::Object
                                      : WatchEdit::Form::Part,
               object.getSourceRange());
}

} // namespace ie

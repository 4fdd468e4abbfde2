// Body: whether, and how, an executor can call a copy of a function.

#include "analysis/Inlining.h"
#include "analysis/Kokkos.h"
#include "analysis/Library.h"
#include "body/Body.h"
#include "body/Marks.h"
#include "frontend/Walk.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace ie {
namespace {

constexpr size_t mostHelperCalls = 256;
/// Each call of a function inlines all of its bodies, before the others are
/// dropped.
constexpr long mostHandovers = 12;

/// True if a copy under another name, with more parameters, would be compiled
/// as the function is.
bool hasOnlyPlainAttributes(const FunctionDecl &function) {
  return llvm::all_of(
      function.getMostRecentDecl()->attrs(), [](const Attr *attribute) {
        return attribute->isImplicit() ||
               isa<AlwaysInlineAttr, NoInlineAttr, FlattenAttr, HotAttr,
                   ColdAttr, UnusedAttr, UsedAttr, NoThrowAttr, NoDebugAttr,
                   ArtificialAttr, WarnUnusedResultAttr, VisibilityAttr,
                   OMPDeclareSimdDeclAttr, OMPDeclareTargetDeclAttr>(attribute);
      });
}

/// Clang drops the attributes that only GCC knows, so the tokens must tell.
bool hasForeignAttribute(const FunctionDecl &declared, const Unit &unit) {
  const auto ends = [&](size_t at) {
    return unit.tokens[at].isOneOf(tok::semi, tok::l_brace, tok::r_brace,
                                   tok::eof);
  };
  size_t at = unit.tokens.indexOf(declared.getLocation()).value_or(0);
  while (at > 0 && !ends(at - 1))
    --at;
  // The depth of the parentheses in which an attribute's names stand.
  constexpr int none = INT_MIN;
  for (int depth = 0, list = none; !ends(at); ++at) {
    const Token &token = unit.tokens[at];
    depth += token.is(tok::l_paren) - token.is(tok::r_paren);
    list = token.is(tok::kw___attribute) ? depth + 2
           : depth + 2 <= list           ? none
                                         : list;
    const bool isScoped =
        at > 1 && unit.tokens[at - 1].is(tok::coloncolon) &&
        unit.tokens[at - 2].is(tok::identifier) &&
        unit.tokens[at - 2].getIdentifierInfo()->getName().trim('_') == "gnu";
    if (token.is(tok::identifier) && (depth == list || isScoped) &&
        AttributeCommonInfo::getParsedKind(token.getIdentifierInfo(), nullptr,
                                           AttributeCommonInfo::AS_GNU) ==
            AttributeCommonInfo::UnknownAttribute)
      return true;
  }
  return false;
}

/// A copy under another name would be no friend.
bool isFriend(const FunctionDecl &function) {
  const auto befriends = [](const Decl *decl) {
    return decl->getFriendObjectKind();
  };
  const FunctionTemplateDecl *generic = function.getDescribedFunctionTemplate();
  return llvm::any_of(function.redecls(), befriends) ||
         (generic && llvm::any_of(generic->redecls(), befriends));
}

/// A copy stands right after the helper, in the same class or namespace.
bool canRename(const CallExpr &call, const FunctionDecl &helper,
               const FunctionDecl &caller, const Unit &unit) {
  const FunctionDecl &pattern = patternOf(helper);
  const auto *name = dyn_cast<DeclRefExpr>(call.getCallee()->IgnoreImpCasts());
  const auto *member = dyn_cast<MemberExpr>(call.getCallee());
  const auto end = unit.tokens.indexOf(pattern.getEndLoc()),
             use = unit.tokens.indexOf(call.getBeginLoc());
  const bool isFunctor = isa<CXXOperatorCallExpr>(call) &&
                         helper.getOverloadedOperator() == OO_Call &&
                         !isLambdaCallOperator(&helper);
  return (helper.getIdentifier() || isFunctor) && (name || member) && end &&
         use && !helper.isConstexpr() && !pattern.isOutOfLine() &&
         pattern.hasWrittenPrototype() && !isFriend(pattern) &&
         helper.getTemplateSpecializationKind() != TSK_ExplicitSpecialization &&
         !isa<UsingShadowDecl>(name ? name->getFoundDecl()
                                    : member->getFoundDecl().getDecl()) &&
         (isa<CXXMethodDecl>(pattern) || *end < *use ||
          placeForPrototype(helper, caller, unit)) &&
         (pattern.isFirstDecl() ||
          llvm::none_of(call.arguments(), llvm::IsaPred<CXXDefaultArgExpr>)) &&
         executorRange(unit, *pattern.getBody());
}

/// False for the calls that a conversion, a range `for` or a structured binding
/// implies.
bool isWrittenOut(const CallExpr &call, const Unit &unit) {
  const auto last = unit.tokens.indexOf(call.getEndLoc());
  return last && !isa<CXXConversionDecl>(call.getDirectCallee()) &&
         !isa<UserDefinedLiteral>(call) &&
         !uses(call,
               [](const VarDecl &variable) {
                 return variable.isImplicit() && !variable.isInitCapture();
               }) &&
         (unit.tokens[*last].is(tok::r_paren) ||
          isa<CXXOperatorCallExpr>(call)) &&
         !llvm::is_contained({OO_Arrow, OO_EqualEqual, OO_Spaceship},
                             call.getDirectCallee()->getOverloadedOperator());
}

/// A library's loop may keep its body in a method beside it.
bool isPartOfLoop(const FunctionDecl &helper, const FunctionDecl &owner) {
  return isa<CXXMethodDecl>(helper) && helper.getParent() == owner.getParent();
}

/// GCC takes no pragma in a default argument or a member's initialiser.
bool isInDeferredText(const FunctionDecl &helper) {
  for (const DeclContext *scope = &helper; scope; scope = scope->getParent())
    if (const auto *closure = dyn_cast<CXXRecordDecl>(scope);
        closure && closure->isLambda() &&
        isa_and_nonnull<FieldDecl, ParmVarDecl>(
            closure->getLambdaContextDecl()))
      return true;
  return false;
}

const Stmt *fullExpressionAround(const Stmt &call, const Stmt &code) {
  if (isa<Expr>(code))
    return anyIn(code, [&](const Stmt &stmt) { return &stmt == &call; })
               ? &code
               : nullptr;
  const Stmt *found = nullptr;
  forEachChild(code, [&](const Stmt &child) {
    found = found ? found : fullExpressionAround(call, child);
  });
  return found;
}

} // namespace

const FunctionDecl *Body::definitionOf(const CallParts &call,
                                       const Frame &frame) const {
  const FunctionDecl *helper = nullptr;
  if (!call.callee || call.isVirtual || !call.callee->hasBody(helper) ||
      (isLibrary(*helper) && !isPartOfLoop(*helper, *loop.function)) ||
      isKokkosAtomic(*helper) || helper->isVariadic() ||
      helper->isDefaulted() || mayBeReplaced(*helper) ||
      helper->hasCXXExplicitFunctionObjectParameter() ||
      !isa_and_nonnull<CompoundStmt>(helper->getBody()) ||
      isa<CXXDestructorDecl>(helper) || frames.size() > mostHelperCalls)
    return nullptr;
  for (const Frame *outer = &frame; outer; outer = outer->caller)
    if (outer->function == helper)
      return nullptr;
  return helper;
}

bool Body::isDefinedInCopy(const FunctionDecl &helper,
                           const Frame &frame) const {
  const auto text = tokensOf(unit, *helper.getBody());
  for (const Frame *outer = &frame; text && outer; outer = outer->caller)
    if (const auto copied = tokensOf(unit, codeOf(*outer));
        copied && copied->contains(*text))
      return true;
  return false;
}

bool Body::canHandOver(const CallExpr &call, const FunctionDecl &helper,
                       const Frame &frame) const {
  const Stmt *whole = fullExpressionAround(call, codeOf(frame));
  if (!unit.ast.getLangOpts().CPlusPlus || !whole ||
      !isWrittenOut(call, unit) || !editableRange(unit, *helper.getBody()) ||
      !marksFor(helper, unit) || holds<LabelStmt>(*helper.getBody()) ||
      helper.isConsteval() || helper.hasAttr<OMPDeclareTargetDeclAttr>() ||
      helper.hasAttr<OMPDeclareSimdDeclAttr>() || effects.isRecursive(helper) ||
      resistsInlining(helper) || isInDeferredText(helper) ||
      llvm::count_if(frames, [&](const Frame &other) {
        return other.function == &helper;
      }) >= mostHandovers)
    return false;
  // Nothing else may take the handles, or hand over others, before the callee
  // starts.
  const auto hasItsText = [&](const FunctionDecl *function) {
    return function->getBody() && function->getBody()->getBeginLoc() ==
                                      helper.getBody()->getBeginLoc();
  };
  return !anyIn(*whole, [&](const Stmt &stmt) {
    const std::optional<CallParts> other =
        &stmt == &call ? std::nullopt : asCall(stmt);
    return other &&
           (!other->callee || other->isVirtual || entered.count(&stmt) ||
            effects.of(*other->callee).synchronises ||
            !effects.of(*other->callee).unknownCallee.empty() ||
            llvm::any_of(effects.withAllCallees({other->callee}), hasItsText));
  });
}

std::optional<Entrance> Body::entranceTo(const CallExpr &call,
                                         const FunctionDecl &helper,
                                         const Frame &frame) const {
  const auto *method = dyn_cast<CXXMethodDecl>(&helper);
  if (!hasOnlyPlainAttributes(helper) || (method && method->isVirtual()) ||
      llvm::any_of(patternOf(helper).redecls(),
                   [&](const FunctionDecl *declared) {
                     return hasForeignAttribute(*declared, unit);
                   }))
    return std::nullopt;
  if (!isDefinedInCopy(helper, frame) &&
      canRename(call, helper, *frame.function, unit))
    return helper.getIdentifier() ? Entrance::Name : Entrance::CallOperator;
  return canHandOver(call, helper, frame) ? std::optional(Entrance::Handover)
                                          : std::nullopt;
}

bool Body::canEnter(const Stmt &stmt, const Frame &frame) const {
  const auto *call = dyn_cast<CallExpr>(&stmt);
  const FunctionDecl *helper =
      call ? definitionOf(*asCall(stmt), frame) : nullptr;
  return helper && entranceTo(*call, *helper, frame);
}

} // namespace ie

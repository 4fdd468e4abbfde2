#include "analysis/Variables.h"
#include "analysis/Library.h"
#include "frontend/Walk.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace ie {
namespace {

/// Each use counts once: `++` and assignments are not among `otherUses`.
const VarDecl *variableViewedBy(const Stmt &stmt) {
  const auto isConst = [](const Expr *expr) {
    return expr->getType().isConstQualified();
  };
  if (const auto *cast = dyn_cast<ImplicitCastExpr>(&stmt))
    return cast->isGLValue() && isConst(cast) && !isConst(cast->getSubExpr())
               ? variableNamedBy(cast->getSubExpr()->IgnoreParenBaseCasts())
               : nullptr;
  const std::optional<CallParts> call = asCall(stmt);
  if (!call || !call->callee || !call->object || !isAccessor(*call->callee))
    return nullptr;
  const Expr *object = call->object->IgnoreParenBaseCasts();
  const OverloadedOperatorKind op = call->callee->getOverloadedOperator();
  return CXXOperatorCallExpr::isAssignmentOp(op) || op == OO_PlusPlus ||
                 op == OO_MinusMinus || isConst(object) != isConst(call->object)
             ? nullptr
             : variableNamedBy(object);
}

} // namespace

Variables::Variables(const Stmt &code) {
  const auto direct = [&](const Expr *expr) -> VariableUses * {
    const VarDecl *variable = variableNamedBy(expr->IgnoreParens());
    if (!variable)
      return nullptr;
    --uses[variable].otherUses;
    return &uses[variable];
  };
  const auto assign = [&](const Expr *left, const Expr *right, bool replaces) {
    if (VariableUses *use = direct(left))
      (replaces ? use->values : use->steps).push_back(right);
  };
  forEachDescendant(code, [&](const Stmt &stmt) {
    if (const VarDecl *viewed = variableViewedBy(stmt))
      ++uses[viewed].viewings;
    if (const auto *name = dyn_cast<DeclRefExpr>(&stmt)) {
      if (const VarDecl *variable = variableNamedBy(name))
        ++uses[variable].otherUses;
    } else if (const auto *cast = dyn_cast<CastExpr>(&stmt)) {
      if (cast->getCastKind() == CK_LValueToRValue)
        direct(cast->getSubExpr());
    } else if (const auto *binary = dyn_cast<BinaryOperator>(&stmt)) {
      if (binary->isAssignmentOp())
        assign(binary->getLHS(), binary->getRHS(),
               !binary->isCompoundAssignmentOp());
    } else if (const auto *unary = dyn_cast<UnaryOperator>(&stmt)) {
      if (unary->isIncrementDecrementOp())
        assign(unary->getSubExpr(), nullptr, false);
    } else if (const auto *call = dyn_cast<CXXOperatorCallExpr>(&stmt)) {
      const OverloadedOperatorKind op = call->getOperator();
      if (call->isAssignmentOp())
        assign(call->getArg(0), call->getArg(1), op == OO_Equal);
      else if (op == OO_PlusPlus || op == OO_MinusMinus)
        assign(call->getArg(0), nullptr, false);
    } else if (const auto *directive =
                   dyn_cast<OMPExecutableDirective>(&stmt)) {
      forEachPrivatised(*directive, [&](const OMPClause &, const Expr &,
                                        const VarDecl &variable) {
        uses[&variable].isPrivatised = true;
      });
      // Such clauses as `copyprivate` give a variable a value from elsewhere.
      for (const OMPClause *clause : directive->clauses())
        if (isa<OMPCopyprivateClause, OMPMapClause, OMPFromClause,
                OMPUseDevicePtrClause>(clause))
          for (const Stmt *item : clause->children())
            if (const VarDecl *variable = variableNamedBy(dyn_cast<Expr>(item)))
              ++uses[variable].otherUses;
    } else if (const auto *handler = dyn_cast<CXXCatchStmt>(&stmt)) {
      if (handler->getExceptionDecl())
        uses[handler->getExceptionDecl()].isDeclared = true;
    } else if (const auto *declaration = dyn_cast<DeclStmt>(&stmt)) {
      for (const Decl *decl : declaration->decls()) {
        if (const auto *variable = dyn_cast<VarDecl>(decl)) {
          uses[variable].isDeclared = true;
          if (variable->hasInit())
            uses[variable].values.push_back(variable->getInit());
        }
      }
    }
  });
}

const VariableUses &Variables::of(const VarDecl &variable) const {
  static const VariableUses unused;
  const auto found = uses.find(&variable);
  return found == uses.end() ? unused : found->second;
}

const VarDecl *variableNamedBy(const Expr *expr) {
  const auto *name = dyn_cast_or_null<DeclRefExpr>(expr);
  return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

const VarDecl *variableBehind(const Expr &expr) {
  const auto *name = dyn_cast<DeclRefExpr>(&expr);
  return name && isa<VarDecl, BindingDecl>(name->getDecl())
             ? name->getDecl()->getPotentiallyDecomposedVarDecl()
             : nullptr;
}

bool uses(const Stmt &code, llvm::function_ref<bool(const VarDecl &)> matches) {
  return anyIn(code, [&](const Stmt &stmt) {
    const auto *name = dyn_cast<DeclRefExpr>(&stmt);
    const VarDecl *variable = name ? variableBehind(*name) : nullptr;
    return variable && matches(*variable);
  });
}

bool isThreadLocal(const VarDecl &variable) {
  return variable.getTLSKind() || variable.hasAttr<OMPThreadPrivateDeclAttr>();
}

bool isConstant(const VarDecl &variable) {
  const CXXRecordDecl *record =
      variable.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return variable.getType().isConstant(variable.getASTContext()) &&
         (!record || (record->hasDefinition() && !record->hasMutableFields()));
}

bool hasDynamicInitialiser(const VarDecl &variable) {
  return variable.hasInit() && !variable.getInit()->isValueDependent() &&
         !variable.getInit()->isConstantInitializer(
             variable.getASTContext(), variable.getType()->isReferenceType());
}

bool isLocalTo(const VarDecl &variable, const FunctionDecl &function) {
  const DeclContext *context = variable.getDeclContext();
  while (isa<CapturedDecl>(context))
    context = context->getParent();
  return variable.hasLocalStorage() && !variable.isInitCapture() &&
         context == &function;
}

const VarDecl *variableOfItem(const Stmt *item) {
  const Expr *expr = cast<Expr>(item)->IgnoreParenImpCasts();
  if (const auto *section = dyn_cast<ArraySectionExpr>(expr))
    return variableOfItem(section->getBase());
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(expr))
    return variableOfItem(element->getBase());
  return variableNamedBy(expr);
}

void forEachPrivatised(
    const OMPExecutableDirective &directive,
    llvm::function_ref<void(const OMPClause &, const Expr &, const VarDecl &)>
        visit) {
  for (const OMPClause *clause : directive.clauses())
    if (isa<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause,
            OMPLinearClause, OMPReductionClause>(clause))
      for (const Stmt *item : clause->children())
        if (const VarDecl *variable = variableOfItem(item))
          visit(*clause, *cast<Expr>(item), *variable);
}

bool mayBeReplaced(const FunctionDecl &function) {
  const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  return function.isWeak() || function.isMultiVersion() ||
         llvm::any_of(function.redecls(),
                      [](const FunctionDecl *declared) {
                        return declared->hasAttr<OMPDeclareVariantAttr>();
                      }) ||
         (pattern && pattern != &function && mayBeReplaced(*pattern));
}

std::optional<CallParts> asCall(const Stmt &stmt) {
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&stmt))
    return CallParts{construction->getConstructor(),
                     nullptr,
                     {construction->getArgs(), construction->getNumArgs()}};
  const auto *expr = dyn_cast<CallExpr>(&stmt);
  if (!expr)
    return std::nullopt;
  CallParts call = {
      expr->getDirectCallee(), nullptr, {expr->getArgs(), expr->getNumArgs()}};
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(call.callee);
  if (const auto *member = dyn_cast<CXXMemberCallExpr>(expr)) {
    call.object = member->getImplicitObjectArgument();
  } else if (isa<CXXOperatorCallExpr>(expr) && method &&
             !method->isExplicitObjectMemberFunction()) {
    call.object = call.arguments.front();
    call.arguments = call.arguments.drop_front();
  }
  const auto *name = dyn_cast<MemberExpr>(expr->getCallee()->IgnoreParens());
  if (method && method->isVirtual() && !(name && name->hasQualifier())) {
    const CXXMethodDecl *exact =
        method->getDevirtualizedMethod(call.object, false);
    call.isVirtual = !exact;
    call.callee = exact ? exact : method;
  }
  return call;
}

} // namespace ie

#include "analysis/Address.h"
#include "analysis/Library.h"
#include "analysis/Types.h"
#include "analysis/Variables.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace ie {
namespace {

using Kind = Step::Kind;

Step ofDeclaration(const ValueDecl &decl) {
  if (const auto *binding = dyn_cast<BindingDecl>(&decl))
    return binding->getBinding() ? Step{Kind::Same, binding->getBinding()}
                                 : Step();
  const auto *variable = dyn_cast<VarDecl>(&decl);
  return variable ? Step{Kind::Variable, nullptr, nullptr, variable} : Step();
}

Step ofCast(const CastExpr &cast) {
  const Expr *operand = cast.getSubExpr();
  switch (cast.getCastKind()) {
  case CK_LValueToRValue:
    return {Kind::Loaded, operand};
  case CK_ArrayToPointerDecay:
    return {Kind::Decayed, operand};
  case CK_NullToPointer:
    return {Kind::Null};
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase: // A virtual base may lie past the operand.
    return {llvm::any_of(cast.path(), std::mem_fn(&CXXBaseSpecifier::isVirtual))
                ? Kind::Recast
                : Kind::Same,
            operand};
  case CK_NoOp:
  case CK_UserDefinedConversion:
  case CK_ConstructorConversion:
    return {Kind::Same, operand};
  case CK_BitCast:
  case CK_LValueBitCast:
  case CK_BaseToDerived:
  case CK_Dynamic:
    return {Kind::Recast, operand};
  default:
    return {};
  }
}

Step ofUnary(const UnaryOperator &unary) {
  const Expr *operand = unary.getSubExpr();
  if (unary.isIncrementDecrementOp())
    return {Kind::Changed, operand};
  switch (unary.getOpcode()) {
  case UO_Deref:
    return {Kind::Pointee, operand};
  case UO_AddrOf:
    return {Kind::AddressOf, operand};
  case UO_Real:
  case UO_Imag:
    return {Kind::Member, operand};
  case UO_Plus:
    return {Kind::Same, operand};
  default:
    return {};
  }
}

Step ofBinary(const BinaryOperator &binary) {
  const Expr *left = binary.getLHS(), *right = binary.getRHS();
  if (binary.isCommaOp())
    return {Kind::Same, right};
  if (binary.isAssignmentOp())
    return {Kind::Changed, left};
  if (binary.isAdditiveOp() && binary.getType()->isPointerType())
    return {Kind::Offset, left->getType()->isPointerType() ? left : right};
  return {};
}

} // namespace

const Expr &bare(const Expr &expr) {
  const Expr *at = expr.IgnoreParens();
  if (const auto *full = dyn_cast<FullExpr>(at))
    return bare(*full->getSubExpr());
  if (const auto *bound = dyn_cast<CXXBindTemporaryExpr>(at))
    return bare(*bound->getSubExpr());
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(at))
    return bare(*argument->getExpr());
  if (const auto *opaque = dyn_cast<OpaqueValueExpr>(at);
      opaque && opaque->getSourceExpr())
    return bare(*opaque->getSourceExpr());
  return *at;
}

const Expr &spelled(const Expr &expr) {
  const Expr *inner = bare(expr).IgnoreImplicit();
  return inner == &expr ? expr : spelled(*inner);
}

bool isUserConversion(const Expr &expr) {
  const auto *call = dyn_cast<CXXMemberCallExpr>(&spelled(expr));
  return call && isa_and_nonnull<CXXConversionDecl>(call->getMethodDecl());
}

Step stepOf(const Expr &written) {
  const Expr &expr = bare(written);
  if (const auto *name = dyn_cast<DeclRefExpr>(&expr))
    return ofDeclaration(*name->getDecl());
  if (const auto *member = dyn_cast<MemberExpr>(&expr)) {
    const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
    return field ? Step{Kind::Member, member->getBase(), nullptr, nullptr,
                        field,        member->isArrow()}
                 : ofDeclaration(*member->getMemberDecl());
  }
  if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&expr)) {
    const Expr *base = subscript->getBase(), *index = subscript->getIdx();
    const Step pointer = stepOf(*base);
    if (pointer.kind == Kind::Decayed)
      return {Kind::Element, pointer.base, index};
    // A lane of a GNU vector has no pointer for its base.
    return {base->getType()->isPointerType() ? Kind::Subscript : Kind::Element,
            base, index};
  }
  if (const auto *cast = dyn_cast<CastExpr>(&expr))
    return ofCast(*cast);
  if (const auto *unary = dyn_cast<UnaryOperator>(&expr))
    return ofUnary(*unary);
  if (const auto *binary = dyn_cast<BinaryOperator>(&expr))
    return ofBinary(*binary);
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(&expr))
    return {Kind::Choice, choice->getTrueExpr(), choice->getFalseExpr()};
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&expr))
    return {Kind::Temporary, temporary->getSubExpr()};
  if (const auto *list = dyn_cast<CXXStdInitializerListExpr>(&expr))
    return {Kind::Same, list->getSubExpr()};
  if (const auto *list = dyn_cast<InitListExpr>(&expr);
      list && list->getNumInits() == 1 && list->isTransparent())
    return {Kind::Same, list->getInit(0)};
  if (const auto *creation = dyn_cast<CXXNewExpr>(&expr))
    return {creation->getNumPlacementArgs() == 0 &&
                    isAllocator(*creation->getOperatorNew())
                ? Kind::Allocation
                : Kind::Unknown};
  if (isa<StringLiteral, PredefinedExpr, CompoundLiteralExpr>(expr))
    return {Kind::Temporary};
  if (isa<CXXThisExpr>(expr))
    return {Kind::This};
  return {isa<CallExpr, CXXConstructExpr>(expr) ? Kind::Call : Kind::Unknown};
}

const Expr &wholeObjectOf(const Expr &lvalue) {
  const Step step = stepOf(spelled(lvalue));
  return step.staysInside() ? wholeObjectOf(*step.base) : spelled(lvalue);
}

bool isPunned(const Expr &lvalue) {
  const Step step = stepOf(spelled(lvalue));
  if (step.field &&
      (step.field->getParent()->isUnion() ||
       mayAlias(step.isArrow ? step.base->getType()->getPointeeType()
                             : step.base->getType())))
    return true;
  return (step.staysInside() || step.kind == Kind::Same) &&
         isPunned(*step.base);
}

bool isPacked(const FieldDecl &field) {
  const ASTContext &ast = field.getASTContext();
  const QualType type =
      ast.getBaseElementType(field.getType()).getCanonicalType();
  if (field.getParent()->isDependentType() || field.isBitField() ||
      field.getParent()->isInvalidDecl())
    return false;
  const ASTRecordLayout &layout = ast.getASTRecordLayout(field.getParent());
  const unsigned wanted = ast.getTypeAlign(type);
  return ast.toBits(layout.getAlignment()) % wanted ||
         layout.getFieldOffset(field.getFieldIndex()) % wanted;
}

bool isPacked(const Expr &lvalue) {
  const Step step = stepOf(spelled(lvalue));
  return (step.field && isPacked(*step.field)) ||
         ((step.staysInside() || step.kind == Kind::Same) &&
          isPacked(*step.base));
}

bool mayBeFlexible(const FieldDecl &field) {
  const ConstantArrayType *array =
      field.getASTContext().getAsConstantArrayType(field.getType());
  return field.getType()->isIncompleteArrayType() ||
         (array && array->getZExtSize() <= 1);
}

std::pair<const Expr *, const Expr *> asSubscript(const Expr &element) {
  if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&element))
    return {subscript->getBase(), subscript->getIdx()};
  const std::optional<CallParts> call = asCall(element);
  if (call && call->callee && call->object && call->arguments.size() == 1 &&
      call->callee->getOverloadedOperator() == OO_Subscript &&
      isContiguous(call->object->getType()) && isAccessor(*call->callee))
    return {call->object, call->arguments[0]};
  return {};
}

} // namespace ie

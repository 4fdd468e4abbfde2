#include "analysis/Kokkos.h"
#include "analysis/Variables.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace ie {
namespace {

/// True if the name starts with `prefix`, and is declared by Kokkos in `space`.
bool isNamed(const NamedDecl &decl, StringRef space, StringRef prefix) {
  const auto *parent = dyn_cast<NamespaceDecl>(decl.getDeclContext());
  const SourceManager &sources = decl.getASTContext().getSourceManager();
  return decl.getIdentifier() && decl.getName().starts_with(prefix) && parent &&
         parent->getQualifiedNameAsString() == space &&
         llvm::sys::path::filename(
             sources.getFilename(sources.getExpansionLoc(decl.getLocation())))
             .starts_with("Kokkos_");
}

const FieldDecl *pointerIn(QualType proxy) {
  const CXXRecordDecl *record = proxy->getAsCXXRecordDecl();
  if (!record || !isNamed(*record, "Kokkos::Impl", "AtomicDataElement") ||
      record->field_empty())
    return nullptr;
  const FieldDecl *field = *record->field_begin();
  return field->getName() == "ptr" && field->getType()->isPointerType()
             ? field
             : nullptr;
}

std::optional<Operator> operatorInName(StringRef name) {
  name.consume_front("atomic_");
  name.consume_front("fetch_");
  name.consume_back("_fetch");
  return llvm::StringSwitch<std::optional<Operator>>(name)
      .Cases("inc", "increment", Operator::Add)
      .Cases("dec", "decrement", Operator::Sub)
      .Case("mul", Operator::Mul)
      .Case("min", Operator::Min)
      .Case("max", Operator::Max)
      .Default(operatorNamed(name));
}

/// `proxy.ptr`, which the text does not have.
const Expr *addressIn(const Expr &proxy, const FieldDecl &field,
                      const ASTContext &ast) {
  Expr *member = MemberExpr::CreateImplicit(
      ast, const_cast<Expr *>(&proxy), /*IsArrow=*/false,
      const_cast<FieldDecl *>(&field), field.getType(), VK_LValue, OK_Ordinary);
  return ImplicitCastExpr::Create(ast, field.getType().getUnqualifiedType(),
                                  CK_LValueToRValue, member, nullptr,
                                  VK_PRValue, {});
}

} // namespace

bool isKokkosAtomic(const FunctionDecl &function) {
  return isNamed(function, "Kokkos", "atomic_");
}

const Expr *atomicViewOf(const Expr &expr) {
  const Step member = stepOf(expr);
  if (!member.field || member.isArrow ||
      member.field != pointerIn(member.base->getType()))
    return nullptr;
  const auto *call = dyn_cast<CXXOperatorCallExpr>(&spelled(*member.base));
  return call && call->getArg(0)->isGLValue() ? &spelled(*call->getArg(0))
                                              : nullptr;
}

std::optional<Update> matchKokkosUpdate(const Expr &expr,
                                        const ASTContext &ast) {
  const std::optional<CallParts> call = asCall(expr);
  if (!call || !call->callee)
    return std::nullopt;
  Update update = {&expr, nullptr, /*isPointer=*/true, {}, {}};
  ArrayRef<const Expr *> operands = call->arguments;
  std::optional<Operator> op;
  const OverloadedOperatorKind kind = call->callee->getOverloadedOperator();
  const bool steps = kind == OO_PlusPlus || kind == OO_MinusMinus;
  if (isKokkosAtomic(*call->callee) && !operands.empty() &&
      spelled(*operands[0]).getType()->isPointerType()) {
    op = operatorInName(call->callee->getName());
    update.element = operands[0];
    operands = operands.drop_front();
  } else if (const FieldDecl *field =
                 call->object && isa<CXXOperatorCallExpr>(expr)
                     ? pointerIn(call->object->getType())
                     : nullptr;
             field && (steps || CXXOperatorCallExpr::isAssignmentOp(kind))) {
    op = operatorOf(kind);
    update.element = addressIn(*call->object, *field, ast);
    update.isInAtomicView = true;
    operands = operands.take_front(steps ? 0 : 1);
  }
  // Kokkos does not say what its extremes make of a NaN.
  if (!op || operands.size() > 1 ||
      (op >= Operator::Min && !update.type()->isIntegerType()))
    return std::nullopt;
  update.terms.push_back({*op, operands.empty() ? nullptr : operands[0]});
  return update;
}

} // namespace ie

#include "analysis/Overriders.h"
#include "analysis/Address.h"
#include "analysis/Library.h"
#include "analysis/Types.h"
#include "frontend/Walk.h"
#include "clang/AST/CXXInheritance.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace ie {
namespace {

/// Looks for a way by which another unit could hand this one an object of
/// `base`: a function or variable that it can name, or a cast from anything.
class Gateways : public RecursiveASTVisitor<Gateways> {
public:
  explicit Gateways(const CXXRecordDecl &base) : base(base) {}

  bool exist() { return !TraverseAST(base.getASTContext()); }

  // Each of these stops the search, by returning false, at a gateway.
  static bool shouldVisitTemplateInstantiations() { return true; }
  bool TraverseDecl(Decl *decl) {
    return (decl && isLibrary(*decl)) ||
           RecursiveASTVisitor::TraverseDecl(decl);
  }
  bool VisitVarDecl(const VarDecl *variable) {
    return !variable->hasGlobalStorage() || !variable->isExternallyVisible() ||
           !leadsToBase(variable->getType());
  }
  bool VisitFunctionDecl(const FunctionDecl *function) {
    if (!function->isExternallyVisible() || function->isDependentContext())
      return true;
    const auto *method = dyn_cast<CXXMethodDecl>(function);
    return !leadsToBase(function->getType()) &&
           !(method && method->isInstance() && mayPassOnObject(*method));
  }
  bool VisitExplicitCastExpr(const ExplicitCastExpr *cast) {
    return !llvm::is_contained({CK_BitCast, CK_LValueBitCast,
                                CK_IntegralToPointer, CK_Dynamic,
                                CK_BaseToDerived},
                               cast->getCastKind()) ||
           !leadsToBase(cast->getType());
  }

private:
  bool isInHierarchy(const CXXRecordDecl &record) const {
    return record.getCanonicalDecl() == base.getCanonicalDecl() ||
           (record.hasDefinition() && record.isDerivedFrom(&base));
  }

  /// A method that only uses plain members makes no virtual call on its object.
  bool mayPassOnObject(const CXXMethodDecl &method) {
    if (!leadsToBase(method.getThisType()) || method.isDefaulted() ||
        (method.isPureVirtual() && !method.hasBody()))
      return false;
    if (!method.hasBody() || !isInHierarchy(*method.getParent()))
      return true;
    int otherUses = 0;
    forEachDescendant(*method.getBody(), [&](const Stmt &stmt) {
      const Step step =
          isa<MemberExpr>(stmt) ? stepOf(cast<Expr>(stmt)) : Step();
      otherUses += isa<CXXThisExpr>(stmt) -
                   (step.field && isa<CXXThisExpr>(spelled(*step.base)) &&
                    !leadsToBase(step.field->getType()));
    });
    return otherUses;
  }

  bool leadsToBase(QualType type) {
    llvm::DenseSet<const Type *> seen;
    return leadsToBase(type, seen);
  }

  bool leadsToBase(QualType written, llvm::DenseSet<const Type *> &seen) {
    const Type *type = written.getCanonicalType()->getBaseElementTypeUnsafe();
    const auto leads = [&](QualType next) { return leadsToBase(next, seen); };
    if (type->isDependentType() || !seen.insert(type).second)
      return false;
    if (!type->getPointeeType().isNull())
      return leads(type->getPointeeType());
    if (const auto *function = dyn_cast<FunctionProtoType>(type))
      return leads(function->getReturnType()) ||
             llvm::any_of(function->param_types(), leads);
    const CXXRecordDecl *record = type->getAsCXXRecordDecl();
    // A container may keep its elements behind `void *`.
    if (const auto *instance =
            dyn_cast_or_null<ClassTemplateSpecializationDecl>(record))
      for (const TemplateArgument &argument :
           instance->getTemplateArgs().asArray())
        if (argument.getKind() == TemplateArgument::Type &&
            leads(argument.getAsType()))
          return true;
    return record && record->hasDefinition() &&
           (isInHierarchy(*record) ||
            !allParts(*record->getDefinition(), std::not_fn(leads)));
  }

  const CXXRecordDecl &base;
};

} // namespace

Overriders findOverriders(const CXXMethodDecl &method) {
  const CXXRecordDecl &base = *method.getParent();
  const ASTContext &ast = base.getASTContext();
  if (base.isExternallyVisible() &&
      (!ast.getSourceManager().isInMainFile(base.getLocation()) ||
       Gateways(base).exist()))
    return std::nullopt;
  std::vector<const FunctionDecl *> overriders;
  for (const auto &[record, overrider] : overridersByClass(method)) {
    if (!overrider)
      return std::nullopt;
    if (!overrider->isPureVirtual() &&
        !llvm::is_contained(overriders, overrider))
      overriders.push_back(overrider);
  }
  return overriders;
}

llvm::MapVector<const CXXRecordDecl *, const CXXMethodDecl *>
overridersByClass(const CXXMethodDecl &method) {
  const CXXRecordDecl &base = *method.getParent();
  const ASTContext &ast = base.getASTContext();
  llvm::MapVector<const CXXRecordDecl *, const CXXMethodDecl *> overriders;
  forEachClass(ast, [&](const CXXRecordDecl &record) {
    CXXBasePaths paths;
    if (&record == &base || record.isDerivedFrom(&base, paths))
      overriders[&record] =
          &record != &base && paths.isAmbiguous(ast.getCanonicalType(
                                  ast.getRecordType(&base)))
              ? nullptr
              : method.getCorrespondingMethodInClass(&record);
  });
  return overriders;
}

} // namespace ie

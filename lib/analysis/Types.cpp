#include "analysis/Types.h"
#include "analysis/Library.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace ie {

bool hasCallOperator(const CXXRecordDecl *record) {
  if (!record)
    return false;
  const DeclarationName call =
      record->getASTContext().DeclarationNames.getCXXOperatorName(OO_Call);
  return !record->lookup(call).empty();
}

bool mayAlias(QualType type) {
  for (const auto *alias = type->getAs<TypedefType>(); alias;
       alias = alias->desugar()->getAs<TypedefType>())
    if (alias->getDecl()->hasAttr<MayAliasAttr>())
      return true;
  const TagDecl *tag = type->getAsTagDecl();
  return tag && tag->hasAttr<MayAliasAttr>();
}

bool allParts(const RecordDecl &record,
              llvm::function_ref<bool(QualType)> visit) {
  if (const auto *cxx = dyn_cast<CXXRecordDecl>(&record))
    for (const CXXBaseSpecifier &base : cxx->bases())
      if (!visit(base.getType()))
        return false;
  return llvm::all_of(record.fields(), [&](const FieldDecl *field) {
    return visit(field->getType());
  });
}

std::string aliasClassOf(QualType type, const ASTContext &ast) {
  QualType element = ast.getBaseElementType(type.getNonReferenceType());
  if (mayAlias(element))
    return "";
  if (const auto *atomic = element->getAs<AtomicType>())
    element = atomic->getValueType();
  if (const auto *complex = element->getAs<ComplexType>())
    element = complex->getElementType();
  if (element->isAnyPointerType() || element->isMemberPointerType() ||
      element->isNullPtrType() || element->isFunctionType())
    return pointerClass.str();
  if (element->isIncompleteType() || element->isDependentType())
    return "";
  if (element->isBooleanType())
    return "bool";
  if (element->isIntegralOrEnumerationType() || element->isRealFloatingType()) {
    const uint64_t bits = ast.getTypeSize(element);
    return bits == 8 ? ""
                     : (element->isRealFloatingType() ? "real" : "int") +
                           std::to_string(bits);
  }
  const RecordDecl *record = element->getAsRecordDecl();
  std::string common = pointerClass.str();
  const bool isUniform =
      record && allParts(*record, [&](QualType part) {
        const std::string partClass = part->isReferenceType()
                                          ? pointerClass.str()
                                          : aliasClassOf(part, ast);
        if (common == pointerClass)
          common = partClass;
        return partClass == common || partClass == pointerClass;
      });
  return isUniform ? common : "";
}

std::string elementClassOf(QualType type, const ASTContext &ast) {
  const QualType element = elementTypeOf(type);
  return element.isNull() ? "" : aliasClassOf(element, ast);
}

} // namespace ie

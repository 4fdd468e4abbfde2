#include "effects/Library.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace ie {
namespace {

bool isOneOf(StringRef name, std::initializer_list<StringRef> names) {
  return llvm::is_contained(names, name);
}

StringRef nameOf(const NamedDecl *decl) {
  return decl && decl->getIdentifier() ? decl->getName() : "";
}

StringRef outermostNamespace(const Decl &decl) {
  StringRef name;
  for (const DeclContext *at = decl.getDeclContext(); at; at = at->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(at))
      name = nameOf(space);
  return name;
}

bool isIterator(QualType type) {
  const CXXRecordDecl *record =
      type.getNonReferenceType()->getAsCXXRecordDecl();
  return nameOf(record).contains_insensitive("iterator") &&
         !nameOf(record).contains("insert") &&
         !nameOf(record).contains("stream");
}

/// Calls `visit` with the type of each base and member, until it returns false.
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

QualType firstTypeArgument(QualType type) {
  const auto *instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      type->getAsCXXRecordDecl());
  if (!instance || !instance->getTemplateArgs().size() ||
      instance->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
    return {};
  return instance->getTemplateArgs()[0].getAsType();
}

} // namespace

bool isLibrary(const Decl &decl) {
  return isOneOf(outermostNamespace(decl), {"std", "__gnu_cxx", "Eigen"});
}

bool isAccessor(const FunctionDecl &function) {
  if (!isLibrary(function))
    return false;
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  const StringRef owner = method ? nameOf(method->getParent()) : "";
  if (method ? isIterator(QualType(method->getThisType()->getPointeeType()))
             : function.isOverloadedOperator() &&
                   isIterator(function.getParamDecl(0)->getType()))
    return true;
  if (isOneOf(nameOf(&function), {"size", "empty", "rows", "cols", "length"}))
    return function.param_empty() || !method;
  const QualType result = function.getReturnType();
  if (owner.contains_insensitive("map") &&
      outermostNamespace(function) != "Eigen")
    return false;
  if (owner.contains("Sparse") ||
      !(result->isReferenceType() || result->isPointerType() ||
        isIterator(result)))
    return false;
  switch (function.getOverloadedOperator()) {
  case OO_Subscript:
  case OO_Star:
  case OO_Arrow:
    return true;
  case OO_Call:
    return outermostNamespace(function) == "Eigen";
  default:
    return isOneOf(nameOf(&function),
                   {"at",       "front", "back",     "data",    "get",
                    "begin",    "end",   "cbegin",   "cend",    "rbegin",
                    "rend",     "coeff", "coeffRef", "x",       "y",
                    "z",        "w",     "move",     "forward", "addressof",
                    "as_const", "next",  "prev"}) &&
           function.getNumParams() <= (nameOf(&function) == "move" ? 1U : 2U);
  }
}

Holding holdingOf(QualType type) {
  const Type *element = type.getNonReferenceType()->getBaseElementTypeUnsafe();
  const RecordDecl *record = element->getAsRecordDecl();
  if (!record)
    return element->isAnyPointerType() ? Holding::Views : Holding::Itself;
  if (!(record = record->getDefinition()))
    return Holding::Views;
  Holding holding = Holding::Itself;
  allParts(*record, [&](QualType part) {
    holding = std::max(holding, part->isReferenceType() ? Holding::Views
                                                        : holdingOf(part));
    return holding != Holding::Views;
  });
  if (holding == Holding::Views && isLibrary(*record) &&
      isOneOf(nameOf(record),
              {"vector", "valarray", "deque", "basic_string", "list", "map",
               "set", "unordered_map", "unordered_set", "Matrix", "Array",
               "PlainObjectBase"}))
    return Holding::Owns;
  return holding;
}

bool isContiguous(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && isLibrary(*record) &&
         isOneOf(nameOf(record),
                 {"vector", "array", "span", "Matrix", "Array"}) &&
         !firstTypeArgument(type)->isBooleanType() &&
         holdingOf(firstTypeArgument(type)) == Holding::Itself;
}

bool isSegmented(QualType type) {
  const StringRef name =
      nameOf(type.getNonReferenceType()->getAsCXXRecordDecl());
  return name.contains_insensitive("deque") ||
         name.contains_insensitive("list") || name.contains("tree") ||
         name.contains("Node");
}

External externalBehaviour(const FunctionDecl &function) {
  const StringRef name = nameOf(&function);
  if (isOneOf(name, {"omp_get_thread_num", "omp_get_ancestor_thread_num",
                     "omp_get_num_threads"}))
    return External::AsksThread;
  if (name.starts_with("omp_get_") || name.starts_with("omp_in_"))
    return External::Pure;
  if (name.starts_with("omp_") || name.starts_with("pthread_") ||
      name.starts_with("__sync_") || name.starts_with("__atomic_") ||
      name.starts_with("__c11_atomic_") || name.contains("fence"))
    return External::Synchronises;
  if (isLibrary(function)) {
    const auto *method = dyn_cast<CXXMethodDecl>(&function);
    const StringRef owner = method ? nameOf(method->getParent()) : name;
    return owner.contains("thread") || owner.contains("condition") ||
                   owner.contains("fut") || owner.contains("once")
               ? External::Synchronises
               : External::TouchesArguments;
  }
  if (function.hasAttr<ConstAttr>() ||
      function.isReplaceableGlobalAllocationFunction() ||
      function.isReservedGlobalPlacementOperator() ||
      isOneOf(name, {"__assert_fail", "abort", "__errno_location"}))
    return External::Pure;
  const bool isBuiltin = function.getBuiltinID() && !name.contains("jmp") &&
                         !name.contains("exit") && !name.contains("fork") &&
                         !name.starts_with("objc");
  return isBuiltin ||
                 isOneOf(name, {"puts", "putchar", "fputs", "fflush", "sincos"})
             ? External::TouchesArguments
             : External::Unknown;
}

std::string aliasClassOf(QualType type, const ASTContext &ast) {
  QualType element = ast.getBaseElementType(type.getNonReferenceType());
  if (const auto *complex = element->getAs<ComplexType>())
    element = complex->getElementType();
  if (const auto *alias = element->getAs<TypedefType>();
      alias && alias->getDecl()->hasAttr<MayAliasAttr>())
    return "";
  if (element->isAnyPointerType() || element->isMemberPointerType() ||
      element->isNullPtrType() || element->isFunctionType())
    return noAliasClass.str();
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
  std::string common = noAliasClass.str();
  const bool isUniform =
      record && allParts(*record, [&](QualType part) {
        const std::string partClass = part->isReferenceType()
                                          ? noAliasClass.str()
                                          : aliasClassOf(part, ast);
        if (common == noAliasClass)
          common = partClass;
        return partClass == common || partClass == noAliasClass;
      });
  return isUniform ? common : "";
}

std::string elementClassOf(QualType type, const ASTContext &ast) {
  for (type = type.getNonReferenceType(); !type.isNull();) {
    if (holdingOf(type) == Holding::Itself)
      return aliasClassOf(type, ast);
    const RecordDecl *record = type->getAsRecordDecl();
    // These have a second type of element, or two operands.
    if (record && (!isLibrary(*record) || nameOf(record).contains("map") ||
                   isOneOf(nameOf(record), {"pair", "tuple", "SparseMatrix"})))
      break;
    type = type->isPointerType() ? type->getPointeeType()
                                 : firstTypeArgument(type);
  }
  return "";
}

} // namespace ie

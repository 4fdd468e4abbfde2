#include "analysis/Library.h"
#include "analysis/Types.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringMap.h"

using namespace clang;

namespace ie {
namespace {

enum class Layout {
  Contiguous,
  Dense,
  Segmented,
  Keyed,
  Cursor,
  SegmentedCursor
};
struct Class {
  Holding holding;
  Layout layout;

  bool isCursor() const { return layout >= Layout::Cursor; }
};
struct Function {
  StringRef type;
  Behaviour behaviour;
};

const llvm::StringMap<Class> classes = {
#define IE_CLASS(name, holding, layout)                                        \
  {name, {Holding::holding, Layout::layout}},
#include "analysis/Library.def"
};
const llvm::StringMap<Function> functions = {
#define IE_FUNCTION(name, type, behaviour) {name, {type, Behaviour::behaviour}},
#include "analysis/Library.def"
};
const llvm::StringMap<Behaviour> methods = {
#define IE_METHODS(name, behaviour) {name, Behaviour::behaviour},
#include "analysis/Library.def"
};

StringRef identifierOf(const NamedDecl &decl) {
  return decl.getIdentifier() ? decl.getName() : "";
}

/// As the table spells it.
std::string nameOf(const NamedDecl &decl) {
  const auto *constructor = dyn_cast<CXXConstructorDecl>(&decl);
  std::string name =
      identifierOf(constructor ? *constructor->getParent() : decl).str();
  for (const DeclContext *at = decl.getDeclContext(); at; at = at->getParent())
    if (isa<NamespaceDecl, RecordDecl>(at) && !at->isInlineNamespace())
      name.insert(0, identifierOf(*cast<NamedDecl>(at)).str() + "::");
  return name;
}

const Class *classOf(QualType type) {
  const CXXRecordDecl *record =
      type.getNonReferenceType()->getAsCXXRecordDecl();
  const auto row = record && isLibrary(*record) ? classes.find(nameOf(*record))
                                                : classes.end();
  if (row == classes.end())
    return nullptr;
  // An adaptor does whatever the iterator inside it does.
  const QualType inner = typeArgument(type, 0);
  return row->first() != "std::reverse_iterator" || inner->isPointerType() ||
                 classOf(inner)
             ? &row->second
             : nullptr;
}

bool hasType(const FunctionDecl &function, StringRef letters) {
  const auto fits = [](QualType type, char letter) {
    return letter == '*' || (letter == 'v' && type->isVoidType()) ||
           (letter == 'i' && type->isIntegerType()) ||
           (letter == 'r' && type->isRealFloatingType()) ||
           (letter == 'p' &&
            (type->isPointerType() || type->isReferenceType()));
  };
  const bool takesMore = letters.consume_back(".");
  const size_t listed = letters.size() - 1;
  return fits(function.getReturnType(), letters.front()) &&
         (takesMore ? function.getNumParams() >= listed
                    : function.getNumParams() == listed) &&
         llvm::all_of(llvm::zip(function.parameters(), letters.drop_front()),
                      [&](const auto &pair) {
                        return fits(std::get<0>(pair)->getType(),
                                    std::get<1>(pair));
                      });
}

/// True if the C library or the compiler provides the function.
bool isProvided(const FunctionDecl &function) {
  const FunctionDecl *definition = function.getDefinition();
  return function.isExternC() &&
         (!definition ||
          function.getASTContext().getSourceManager().isInSystemHeader(
              definition->getLocation()));
}

/// The names of GCC's and Clang's atomic builtins are reserved to them.
bool isAtomicBuiltin(const FunctionDecl &function) {
  const StringRef name = identifierOf(function);
  return function.getBuiltinID() &&
         (name.starts_with("__sync_") || name.starts_with("__atomic_") ||
          name.starts_with("__c11_atomic_"));
}

Behaviour behaviourByContract(const FunctionDecl &function) {
  if (isAtomicBuiltin(function))
    return Behaviour::Synchronises;
  if (function.isReplaceableGlobalAllocationFunction() && !function.hasBody())
    return function.getReturnType()->isVoidType() ? Behaviour::TouchesArguments
                                                  : Behaviour::Allocates;
  const Builtin::Context &builtins = function.getASTContext().BuiltinInfo;
  const unsigned id = function.getBuiltinID();
  if (function.hasAttr<ConstAttr>() ||
      function.isReservedGlobalPlacementOperator() ||
      (id &&
       (builtins.isConst(id) || builtins.isConstWithoutErrnoAndExceptions(id) ||
        builtins.isConstWithoutExceptions(id))))
    return Behaviour::Pure;
  if (id && builtins.isPure(id))
    return Behaviour::TouchesArguments;
  if (!isLibrary(function))
    return Behaviour::Unknown;
  if (function.isNoReturn()) // It throws, or ends the program.
    return Behaviour::Pure;
  // An operator counts as a method of its first operand.
  const CXXRecordDecl *owner = dyn_cast<CXXRecordDecl>(function.getParent());
  if (!owner && !function.param_empty())
    owner = function.getParamDecl(0)
                ->getType()
                .getNonReferenceType()
                ->getAsCXXRecordDecl();
  return owner ? methods.lookup(nameOf(*owner)) : Behaviour::Unknown;
}

} // namespace

bool isLibrary(const Decl &decl) {
  StringRef space;
  for (const DeclContext *at = decl.getDeclContext(); at; at = at->getParent())
    if (const auto *named = dyn_cast<NamespaceDecl>(at))
      space = identifierOf(*named);
  if (space != "std" && space != "__gnu_cxx" && space != "Eigen")
    return false;
  const SourceManager &sources = decl.getASTContext().getSourceManager();
  const SourceLocation at = sources.getExpansionLoc(decl.getLocation());
  // Eigen is often found through -I.
  return at.isInvalid() || sources.isInSystemHeader(at) ||
         (space == "Eigen" &&
          StringRef(sources.getPresumedLoc(at).getFilename())
              .contains("Eigen/src/"));
}

const FunctionDecl *usersDefinitionOf(const FunctionDecl *function) {
  const FunctionDecl *definition = nullptr;
  return function && function->hasBody(definition) && definition->getBody() &&
                 !isLibrary(*definition)
             ? definition
             : nullptr;
}

QualType typeArgument(QualType type, unsigned position) {
  const auto *instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      type.getNonReferenceType()->getAsCXXRecordDecl());
  if (!instance || instance->getTemplateArgs().size() <= position ||
      instance->getTemplateArgs()[position].getKind() != TemplateArgument::Type)
    return {};
  return instance->getTemplateArgs()[position].getAsType();
}

bool isLibraryClass(QualType type, StringRef name) {
  const CXXRecordDecl *record =
      type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  return record && isLibrary(*record) && nameOf(*record) == name;
}

Behaviour behaviourOf(const FunctionDecl &function) {
  std::string whole;
  if (isLibrary(function) || isProvided(function) || function.getBuiltinID())
    whole = nameOf(function);
  StringRef name = whole;
  name.consume_front("__builtin_");
  if (name.consume_back("_chk"))
    name.consume_front("__");
  const auto row = functions.find(name);
  return row != functions.end() && hasType(function, row->second.type)
             ? row->second.behaviour
             : behaviourByContract(function);
}

bool isAccessor(const FunctionDecl &function) {
  if (!isLibrary(function))
    return false;
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  if (!method) {
    const Behaviour behaviour = behaviourOf(function);
    if (behaviour == Behaviour::GivesArgument || function.param_empty())
      return behaviour == Behaviour::GivesArgument;
    const QualType operand =
        function.getParamDecl(0)->getType().getNonReferenceType();
    if (behaviour == Behaviour::Locates)
      return operand->isArrayType() || operand->isPointerType() ||
             classOf(operand) || isLibraryClass(operand, "std::pair") ||
             isLibraryClass(operand, "std::tuple");
    return function.isOverloadedOperator() && isCursor(operand);
  }

  if (isa<CXXConversionDecl>(method) &&
      method->getReturnType()->isReferenceType() &&
      nameOf(*method->getParent()) == "Eigen::internal::evaluator")
    return true;
  const QualType ownerType(method->getParent()->getTypeForDecl(), 0);
  const Class *owner = classOf(ownerType);
  if (!owner || owner->isCursor())
    return owner;
  const auto isNamed = [&](std::initializer_list<StringRef> names) {
    return llvm::is_contained(names, identifierOf(function));
  };
  if (isNamed({"size", "empty", "rows", "cols", "length"}))
    return function.param_empty();
  // Keys are constant, and so no loop's target.
  if (owner->layout == Layout::Keyed)
    return isNamed({"find", "at", "count", "contains", "begin", "cbegin", "end",
                    "cend"}) &&
           holdingOf(typeArgument(ownerType, 0)) != Holding::Views;
  const QualType result = function.getReturnType();
  return (result->isReferenceType() || result->isPointerType() ||
          isCursor(result)) &&
         (llvm::is_contained({OO_Subscript, OO_Star, OO_Arrow, OO_Call},
                             function.getOverloadedOperator()) ||
          isNamed({"at", "front", "back", "data", "get", "begin", "end",
                   "cbegin", "cend", "rbegin", "rend", "coeff", "coeffRef", "x",
                   "y", "z", "w"}));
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
  const Class *known =
      holding == Holding::Views ? classOf({element, 0}) : nullptr;
  return known && known->holding == Holding::Owns ? Holding::Owns : holding;
}

bool isCursor(QualType type) {
  const Class *known = classOf(type);
  return known && known->isCursor();
}

bool isContiguous(QualType type) {
  const Class *known = classOf(type);
  return known && known->layout == Layout::Contiguous &&
         !typeArgument(type, 0)->isBooleanType() &&
         holdingOf(typeArgument(type, 0)) == Holding::Itself;
}

bool isSegmented(QualType type) {
  const Class *known = classOf(type);
  return known && llvm::is_contained({Layout::Segmented, Layout::Keyed,
                                      Layout::SegmentedCursor},
                                     known->layout);
}

bool ownsHeapMemory(QualType type) {
  const Class *known = classOf(type);
  return known && holdingOf(type) == Holding::Owns &&
         (typeArgument(type, 1).isNull() ||
          isLibraryClass(typeArgument(type, 1), "std::allocator"));
}

QualType elementTypeOf(QualType type) {
  type = type.getNonReferenceType();
  if (holdingOf(type) == Holding::Itself)
    return type;
  if (type->isPointerType())
    return holdingOf(type->getPointeeType()) == Holding::Views
               ? QualType()
               : elementTypeOf(type->getPointeeType());
  const Class *known = classOf(type);
  const QualType inner = known && known->layout != Layout::Keyed
                             ? typeArgument(type, 0)
                             : QualType();
  if (inner.isNull())
    return {};
  // These wrap what leads to the elements; the others hold what they name.
  const bool wraps =
      isLibraryClass(type, "__gnu_cxx::__normal_iterator") ||
      isLibraryClass(type, "std::__wrap_iter") ||
      isLibraryClass(type, "std::reverse_iterator") ||
      StringRef(nameOf(*type->getAsCXXRecordDecl())).starts_with("Eigen::");
  return wraps || holdingOf(inner) != Holding::Views ? elementTypeOf(inner)
                                                     : QualType();
}

} // namespace ie

#include "body/Aliasing.h"
#include "analysis/Library.h"
#include "analysis/Types.h"
#include "frontend/Unit.h"
#include "frontend/Walk.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace ie {
namespace {

using Root = Place::Root;
using Reach = Place::Reach;

/// A declared object, or what a container in one owns.
bool isNamedObject(const Place &place) {
  return place.root == Root::Variable && place.isWithinRoot() &&
         !place.variable->getType()->isReferenceType();
}

bool areSiblingFields(StringRef a, StringRef b) {
  return !a.empty() && a != b && a.rsplit("::").first == b.rsplit("::").first;
}

} // namespace

const VarDecl *globalOf(const Access &access, const ASTContext &ast) {
  const DeclContext *context = ast.getTranslationUnitDecl();
  const NamedDecl *found = nullptr;
  for (StringRef rest = access.global; !rest.empty() && context;) {
    StringRef name;
    std::tie(name, rest) = rest.split("::");
    const auto candidates = context->lookup(&ast.Idents.get(name));
    found = candidates.isSingleResult() ? candidates.front() : nullptr;
    context = dyn_cast_or_null<NamespaceDecl>(found);
    if (!context && !rest.empty())
      return nullptr;
  }
  const auto *variable = dyn_cast_or_null<VarDecl>(found);
  return variable && variable->hasGlobalStorage() ? variable->getFirstDecl()
                                                  : nullptr;
}

bool Aliasing::mayOverlap(const Access &array, const Access &other) const {
  if (other.type == outputClass)
    return false;
  if (effects.unit.hasStrictAliasing &&
      ((!array.type.empty() && !other.type.empty() &&
        array.type != other.type) ||
       areSiblingFields(array.field, other.field)))
    return false;

  // Programs do view a vector of numbers as records.
  const bool isInStruct =
      !other.field.empty() && effects.unit.hasStrictAliasing &&
      llvm::none_of(other.places,
                    [](const Place &place) { return place.strays; });
  const auto isApart = [&](const Place &place) {
    if (place.isContainerScalar && (isInStruct || !other.global.empty()))
      return true;
    if (!other.global.empty())
      return isNamedObject(place) &&
             !StringRef(other.global).ends_with(place.variable->getName());
    return llvm::all_of(other.places, [&](const Place &theirs) {
      return areApart(place, theirs);
    });
  };
  if (llvm::all_of(array.places, isApart) || isRestricted(array, other) ||
      isRestricted(other, array))
    return false;
  const auto isTraceable = [](const Access &access) {
    return !access.frame->caller && access.object == access.site &&
           !access.objectIsPointer;
  };
  return !(tracer && isTraceable(array) && isTraceable(other) &&
           tracer(function, *array.object, *other.object));
}

bool Aliasing::areApart(const Place &a, const Place &b) const {
  if (isOutOfReach(a, b) || isOutOfReach(b, a))
    return true;
  if (a.root == Root::Unknown || b.root == Root::Unknown || !a.isWithinRoot() ||
      !b.isWithinRoot())
    return false;
  if (a.reach == Reach::Owned && b.reach == Reach::Owned &&
      (mayHaveChangedOwner(a) || mayHaveChangedOwner(b)))
    return false;
  const auto canonical = [](const Place &place) {
    return place.variable ? place.variable->getCanonicalDecl() : nullptr;
  };
  if (a.root != b.root || canonical(a) != canonical(b))
    return isNamedObject(a) && isNamedObject(b) && !a.variable->hasAttrs() &&
           !b.variable->hasAttrs();
  const auto [left, right] = std::mismatch(a.fields.begin(), a.fields.end(),
                                           b.fields.begin(), b.fields.end());
  return !a.strays && !b.strays && left != a.fields.end() &&
         right != b.fields.end() &&
         (*left)->getParent() == (*right)->getParent() &&
         !(*left)->getParent()->isUnion() &&
         (effects.unit.hasStrictAliasing ||
          (a.reach == Reach::Owned && b.reach == Reach::Owned));
}

/// An address from before the loop stays valid when its container is swapped or
/// moved from. A local one that only lends itself as a constant never is.
bool Aliasing::mayHaveChangedOwner(const Place &place) const {
  if (!place.keeper || !isLocalTo(*place.keeper, function) ||
      sharing.changed.of(*place.keeper).isDeclared)
    return false;
  if (!isNamedObject(place) || !isLocalTo(*place.variable, function) ||
      !place.fields.empty() || !isContiguous(place.variable->getType()))
    return true;
  const VariableUses &uses = effects.variables.of(function).of(*place.variable);
  return uses.isLent() || uses.values.size() > 1;
}

/// True if `other` cannot lead into `object`.
bool Aliasing::isOutOfReach(const Place &object, const Place &other) const {
  if (object.root == Root::Temporary && object.reach != Reach::Beyond)
    return other.root != Root::Temporary && other.root != Root::Unknown;
  if (!isNamedObject(object) || other.variable == object.variable)
    return false;
  const VarDecl &variable = *object.variable;
  if (object.reach == Reach::Inside &&
      (other.isContainerScalar || object.isImmutable()))
    return true;
  if (!isLocalTo(variable, function))
    return false;
  if (variable.getType()->isScalarType() &&
      !effects.variables.of(function).of(variable).escapes())
    return true;
  if (other.root == Root::Unknown || other.root == Root::Temporary)
    return false;
  // What existed before the variable did cannot point into it.
  if (sharing.changed.of(variable).isDeclared)
    return !other.variable || !sharing.changed.of(*other.variable).changes();
  return object.reach == Reach::Inside && other.reach != Reach::Beyond &&
         (other.root == Root::This ||
          (isa_and_nonnull<ParmVarDecl>(other.variable) &&
           isLocalTo(*other.variable, function)));
}

/// An object that is modified, and accessed through a `restrict` pointer, is
/// accessed only through that pointer while it is in scope.
bool Aliasing::isRestricted(const Access &access, const Access &other) const {
  const Places places = anchoredPlacesOf(access);
  const VarDecl *pointer = places.size() == 1 && !places[0].pointers.empty()
                               ? places[0].pointers[0]
                               : nullptr;
  if (!pointer || pointer != places[0].variable ||
      !pointer->getType().isRestrictQualified() ||
      !isLocalTo(*pointer, function) || !sharing.isSetBefore(*pointer))
    return false;
  return llvm::all_of(other.places, [&](const Place &place) {
    const bool isTraced =
        place.root != Root::Unknown && place.reach != Reach::Beyond;
    return !llvm::is_contained(place.pointers, pointer) &&
           (isTraced || !leaks(*pointer));
  });
}

/// True if a value based on `pointer` may be stored where a Locator loses it.
bool Aliasing::leaks(const VarDecl &pointer) const {
  const auto [entry, isNew] = leaking.try_emplace(&pointer, false);
  if (!isNew)
    return entry->second;
  const Frame frame = {&function, {}};
  const auto isBased = [&](const Stmt &stmt) {
    const auto *expr = dyn_cast<Expr>(&stmt);
    if (!expr || (expr->isPRValue() && !expr->getType()->isPointerType()))
      return false;
    Locator locator(effects.variables);
    return llvm::any_of(expr->isGLValue() && !expr->getType()->isPointerType()
                            ? locator.placesOf(*expr, frame)
                            : locator.placesBehind(*expr, frame),
                        [&](const Place &place) {
                          return llvm::is_contained(place.pointers, &pointer);
                        });
  };
  const auto isPlainLocal = [&](const VarDecl *variable) {
    return variable && variable->getType()->isPointerType() &&
           isLocalTo(*variable, function) &&
           !effects.variables.of(function).of(*variable).escapes();
  };
  // True if `user` keeps no address from `part`, or one that a Locator follows.
  const auto isFollowed = [&](const Stmt &user, const Stmt &part) {
    if (const auto *declaration = dyn_cast<DeclStmt>(&user))
      return llvm::all_of(declaration->decls(), [&](const Decl *decl) {
        const auto *variable = dyn_cast<VarDecl>(decl);
        return !variable || variable->getInit() != &part ||
               isPlainLocal(variable);
      });
    const auto *expr = dyn_cast<Expr>(&user);
    const auto *binary = dyn_cast<BinaryOperator>(&user);
    const auto *cast = dyn_cast<CastExpr>(&user);
    if (!expr || (cast && (cast->getType()->isBooleanType() ||
                           cast->getType()->isVoidType())))
      return true;
    if (binary)
      return !binary->isAssignmentOp() || &part == binary->getLHS() ||
             isPlainLocal(variableNamedBy(binary->getLHS()));
    if (const std::optional<CallParts> call = asCall(user))
      return call->callee && call->callee->getBuiltinID() &&
             (expr->getType()->isVoidType() ||
              expr->getType()->isArithmeticType());
    const Step::Kind step = stepOf(*expr).kind;
    return isa<UnaryExprOrTypeTraitExpr, UnaryOperator>(user) ||
           !llvm::is_contained({Step::Kind::Unknown, Step::Kind::Temporary,
                                Step::Kind::Allocation},
                               step);
  };
  bool &result = entry->second =
      effects.variables.of(function).of(pointer).escapes();
  forEachDescendant(*function.getBody(), [&](const Stmt &user) {
    // The node inside parentheses is the one that uses its operands.
    if (!isa<Expr>(user) || &bare(cast<Expr>(user)) == &user)
      forEachChild(user, [&](const Stmt &part) {
        result = result || (!isFollowed(user, part) && isBased(part));
      });
  });
  return result;
}

Places Aliasing::anchoredPlacesOf(const Access &access) const {
  if (!access.object)
    return Places(1);
  Locator locator(effects.variables, &sharing.changed);
  return access.objectIsPointer
             ? locator.placesBehind(*access.object, *access.frame)
             : locator.placesOf(*access.object, *access.frame);
}

std::string Aliasing::identityOf(const Access &access) const {
  std::set<std::string> names;
  for (const Place &place : anchoredPlacesOf(access)) {
    if (place.root != Root::Variable && place.root != Root::This)
      return "";
    std::string name =
        place.variable
            ? std::to_string(place.variable->getLocation().getRawEncoding())
            : "this";
    for (const FieldDecl *field : place.fields)
      name += "." + (field->getIdentifier()
                         ? field->getNameAsString()
                         : std::to_string(field->getFieldIndex()));
    names.insert(name + "/" + place.tableRows +
                 (place.reach == Reach::Inside ? "" : "*"));
  }
  return llvm::join(names, "|");
}

} // namespace ie

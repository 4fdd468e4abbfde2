#include "body/Independence.h"
#include "analysis/FirstUse.h"
#include "analysis/Library.h"

using namespace clang;

namespace ie {
namespace {

/// Of a write and another access. Each pair asks for an alias analysis.
constexpr size_t mostPairs = 20000;

class Prover {
public:
  explicit Prover(const Body &body) : body(body), sharing(body.sharing) {}

  std::optional<Independence> run() {
    if (body.synchronises || body.usesThreadIdentity || body.callsUnknown ||
        body.cancels)
      return std::nullopt;
    SlotFinder slots(body);
    for (const Access &access : body.accesses) {
      if (!body.isPrivate(access.places))
        shared.push_back({&access, slots.of(access), false});
      else if (access.writes && !staysInIteration(access))
        return std::nullopt;
    }
    for (const Body::Irregular &update : body.updated)
      shared.push_back({&update.access, slots.of(update.access), true});
    const auto writes = [](const Use &use) { return use.access->writes; };
    if (size_t(llvm::count_if(shared, writes)) * shared.size() > mostPairs)
      return std::nullopt;
    for (const Use &write : llvm::make_filter_range(shared, writes))
      if ((!write.isUpdate && !writesOwnNumbers(write)) ||
          !llvm::all_of(shared, [&](const Use &other) {
            return keepsApart(write, other);
          }))
        return std::nullopt;
    return result;
  }

private:
  struct Use {
    const Access *access;
    std::optional<Slot> slot;
    bool isUpdate;
  };

  /// The form checks that a reduction's variable only accumulates.
  bool staysInIteration(const Access &write) {
    return llvm::all_of(write.places, [&](const Place &place) {
      const VarDecl *const variable = place.variable;
      if (!variable || sharing.changed.of(*variable).isDeclared ||
          sharing.isReduced(*variable))
        return true;
      result.leavesValues |= !sharing.isCopiedHere(*variable);
      return variable->getType()->isScalarType() &&
             isLocalTo(*variable, *body.loop.function) &&
             !body.effects.variables.of(*body.loop.function)
                  .of(*variable)
                  .escapes() &&
             assignsBeforeUse(body.loop.body(), *variable);
    });
  }

  /// A pointer or a container might be one that names an array.
  static bool writesOwnNumbers(const Use &write) {
    if (!write.slot || !write.slot->isOwn())
      return false;
    const QualType type = write.access->object->getType();
    return holdingOf(write.access->objectIsPointer ? type->getPointeeType()
                                                   : type) == Holding::Itself;
  }

  static bool haveOneRoot(const Access &a, const Access &b) {
    return llvm::any_of(a.places, [&](const Place &left) {
      return llvm::any_of(b.places, [&](const Place &right) {
        return left.root == right.root && left.root != Place::Root::Unknown &&
               left.variable == right.variable && left.fields == right.fields &&
               left.reach == right.reach;
      });
    });
  }

  bool keepsApart(const Use &write, const Use &other) {
    if ((write.isUpdate && other.isUpdate) ||
        (&write != &other &&
         !body.aliasing.mayOverlap(*write.access, *other.access)))
      return true;
    if (!write.slot || !other.slot) {
      result.needsFreeSchedule = true;
      return !haveOneRoot(*write.access, *other.access);
    }
    const Slot &a = *write.slot, &b = *other.slot;
    if (!isSameExpression(*a.array, *b.array, body.unit.ast)) {
      result.apart.emplace_back(a, b);
      return true;
    }
    Slot both = a;
    both.index.lowest = std::min(a.index.lowest, b.index.lowest);
    both.index.highest = std::max(a.index.highest, b.index.highest);
    return b.index.isCounter && a.index.step == b.index.step && both.isOwn();
  }

  const Body &body;
  const Sharing &sharing;
  std::vector<Use> shared;
  Independence result;
};

} // namespace

std::optional<Independence> proveIndependence(const Body &body) {
  return Prover(body).run();
}

bool isWholeObject(const Slot &slot) {
  const VarDecl *const variable = variableNamedBy(slot.array);
  return ownsHeapMemory(slot.array->getType()) ||
         (variable && variable->getType()->isConstantArrayType());
}

} // namespace ie

// Where an lvalue lies, in terms of the variables of one function.
#pragma once

#include "analysis/Address.h"
#include "analysis/Variables.h"
#include <map>

namespace ie {

struct Place {
  enum class Root { Temporary, Variable, This, Unknown };
  enum class Reach {
    Inside, ///< In the variable, or in what a reference or `this` denotes.
    Owned,  ///< In the storage of a container that lies there.
    Array,  ///< In the array that a pointer variable points into.
    Beyond, ///< Behind a pointer that was loaded from one of those.
  };

  Root root = Root::Unknown;
  const clang::VarDecl *variable = nullptr;
  Reach reach = Reach::Inside;
  /// The members on the way from the root.
  llvm::SmallVector<const clang::FieldDecl *, 2> fields;
  /// Tells apart the arrays of one table, as in `f[0][j]` and `f[1][j]`.
  std::string tableRows;
  /// The pointer variables whose values the address is based on.
  llvm::SmallVector<const clang::VarDecl *, 2> pointers;
  /// The first pointer or reference that kept an address in owned storage. The
  /// container may have handed that storage to another since.
  const clang::VarDecl *keeper = nullptr;
  /// An element of a library container of scalars, and so of no other object.
  bool isContainerScalar = false;
  /// A pointer on the way was itself one of many.
  bool mayChangeArray = false;
  /// `Record::member`, if it is known to lie in that member of numbers.
  std::string member;
  bool isInArray = false; ///< So pointer arithmetic keeps it in its member.
  /// A cast or arithmetic may have led out of the last of `fields`.
  bool strays = false;
  bool isMisaligned = false;
  /// It lies in a parameter that is a trivial copy of the object described. Its
  /// pointers lead where that one's do, unless the loop stores a pointer.
  bool isCopy = false;

  bool isWithinRoot() const { return reach <= Reach::Owned; }
  /// True if it lies in a constant variable, and in no `mutable` member.
  bool isImmutable() const;
};
/// It is one of these.
using Places = llvm::SmallVector<Place, 1>;

/// After pointer arithmetic, which may leave an object for its neighbours.
Places displaced(Places places);

/// Code inside a call, whose parameters stand for the call's arguments.
struct Frame {
  const clang::FunctionDecl *function;
  CallParts call;
  const Frame *caller = nullptr;
  /// Without a caller: what the code in question declares. A temporary or an
  /// allocation that any other variable holds may be older, and shared.
  const Variables *own = nullptr;
  /// Each of its stores is among the accesses of a Scan, as those of a loop and
  /// of the helpers that it enters are.
  bool isScanned = false;

  /// Null for anything but a parameter of a call.
  const clang::Expr *argumentFor(const clang::VarDecl &variable) const;
};

/// Caches the Variables of each function.
class VariableCache {
public:
  const Variables &of(const clang::FunctionDecl &function) {
    return byFunction.try_emplace(&function, *function.getBody()).first->second;
  }

private:
  std::map<const clang::FunctionDecl *, Variables> byFunction;
};

/// Follows local pointers and references to their values, and calls to what
/// they return. With `changed`, it stops at the outermost frame's variables
/// that have no change there.
class Locator {
public:
  explicit Locator(VariableCache &variables, const Variables *changed = nullptr)
      : variables(variables), changed(changed) {}

  Places placesOf(const clang::Expr &lvalue, const Frame &frame);
  /// What a pointer, an iterator or a container leads to.
  Places placesBehind(const clang::Expr &value, const Frame &frame);

private:
  Places locate(const clang::Expr &expr, const Frame &frame, bool behind);
  Places ofLvalue(const clang::Expr &expr, const Frame &frame);
  Places behind(const clang::Expr &expr, const Frame &frame);
  Places ofMember(const Step &step, const Frame &frame);
  Places ofCallsObject(const Frame &frame);
  /// A null `variable` stands for `*this`.
  Places ofCapture(const clang::VarDecl *variable, const Frame &frame);
  Places ofHelpersOwn(const clang::VarDecl &variable, const Frame &frame);
  Places behindObject(const clang::Expr &lvalue, const Frame &frame);
  Places ofVariable(const clang::VarDecl &variable, const Frame &frame);
  Places behindVariable(const clang::VarDecl &variable, const Frame &frame);
  Places ofResult(const CallParts &call, const Frame &frame, bool behind);
  bool stopsAt(const clang::VarDecl &variable, const Frame &frame) const;

  VariableCache &variables;
  const Variables *changed;
  llvm::SmallVector<const clang::VarDecl *> following;
  unsigned depth = 0, steps = 0;
};

/// The member that all of the places lie in, if there is one.
std::string memberOf(const Places &places);

} // namespace ie

// Whether all processes give a window one displacement unit. MPI tells a
// process only its own, and an offset in bytes needs the target's.
#pragma once

#include "clang/AST/Expr.h"
#include <map>
#include <set>

namespace ie {

struct Unit;

/// Sees one translation unit's calls. The runtime compares those of several.
class DisplacementUnits {
public:
  explicit DisplacementUnits(const Unit &unit);

  /// True if every process gives the same unit where it makes this call, which
  /// creates a window, and none can make a call with another in its place.
  bool isSameForAll(const clang::CallExpr &creation,
                    const clang::FunctionDecl &function) const;

  bool createsWindows() const { return !constants.empty(); }
  /// The unit of all its windows, or 0 if they may differ.
  int64_t common() const {
    return constants.size() == 1 ? *constants.begin() : 0;
  }

private:
  struct Call {
    const clang::Stmt *stmt; ///< The caller's body, for a member's initialiser.
    const clang::FunctionDecl *caller;
    llvm::ArrayRef<const clang::Expr *> arguments;
  };
  /// False if the function may have other callers, or a call fails the test.
  bool allCallsOf(const clang::FunctionDecl &function,
                  llvm::function_ref<bool(const Call &)> test) const;
  /// Adds the values that `expr` may have; false if one is not known.
  bool addValues(const clang::Expr &expr, const clang::FunctionDecl &function,
                 std::set<int64_t> &values, unsigned depth = 0) const;
  bool isAlwaysReached(const clang::Stmt &call,
                       const clang::FunctionDecl &function,
                       unsigned depth = 0) const;

  const Unit &unit;
  std::multimap<const clang::FunctionDecl *, Call> callsOf;
  std::set<const clang::FunctionDecl *> addressTaken;
  bool hasMain = false;
  std::set<int64_t> constants; ///< With 0 for a unit that is not known.
};

} // namespace ie

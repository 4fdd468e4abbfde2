// Whether all processes give a window one displacement unit. MPI tells a
// process only its own, and an offset in bytes needs the target's.
#pragma once

#include "clang/AST/Expr.h"
#include <map>

namespace ie {

struct Unit;

class DisplacementUnits {
public:
  explicit DisplacementUnits(const Unit &unit) : unit(unit) {}

  /// True if the call that creates a window, in `function`, has a constant
  /// unit, and no process can make a call with another one in its place. Only
  /// this unit's calls are seen.
  bool isSameForAll(const clang::CallExpr &creation,
                    const clang::FunctionDecl &function);

private:
  void survey();
  bool isAlwaysReached(const clang::Stmt &call,
                       const clang::FunctionDecl &function, unsigned depth = 0);

  const Unit &unit;
  bool isSurveyed = false, allAgree = true;
  using Call = std::pair<const clang::Stmt *, const clang::FunctionDecl *>;
  std::multimap<const clang::FunctionDecl *, Call> callsOf;
};

} // namespace ie

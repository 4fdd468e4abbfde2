// Where each pointer and reference of a unit gets its values.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"

namespace clang {
class Decl;
class Expr;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace ie {

struct Unit;

/// Declarations are canonical. Order is ignored, so each list is a union over
/// all paths and iterations.
struct Flows {
  explicit Flows(const Unit &unit);

  /// What each variable is assigned, each field is given, and each function
  /// returns.
  llvm::DenseMap<const clang::Decl *, llvm::SmallVector<const clang::Expr *, 2>>
      values;
  /// The calls and constructions that name each function.
  llvm::DenseMap<const clang::Decl *, llvm::SmallVector<const clang::Expr *, 2>>
      calls;
  /// Variables that may change, and functions that may be called, in other
  /// ways.
  llvm::DenseSet<const clang::Decl *> escaped;
  /// False if the unit may hold code that was not seen: text for another
  /// compiler, assembly, or second names for its symbols.
  bool isComplete = true;
};

/// The argument that `call` gives its callee's parameter; null if it has none.
const clang::Expr *argumentOf(const clang::Expr &call, unsigned parameter);

} // namespace ie

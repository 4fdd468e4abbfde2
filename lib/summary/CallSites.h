// Finds the calls of one function, implicit ones too, and what stands around
// them.
#pragma once

#include "summary/Summary.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class Decl;
class DeclContext;
class Expr;
class FunctionDecl;
class FunctionType;
class Stmt;
} // namespace clang

namespace ie {

struct CallSites {
  struct Enclosure {
    Structure::Kind kind;
    llvm::StringRef name;
    const clang::Stmt *stmt;
    int parent;
  };
  /// A function, its overriders too, or any function of a type.
  struct Callee {
    const clang::FunctionDecl *function = nullptr;
    bool isVirtual = false;
    const clang::FunctionType *type = nullptr;
  };
  struct Site {
    Callee callee;
    const clang::Stmt *stmt;
    int enclosure;
    /// The statement around it that braces could enclose, if there is one.
    const clang::Stmt *statement;
  };

  std::vector<Enclosure> enclosures; ///< Parents come first.
  std::vector<Site> calls;
  std::vector<const clang::FunctionDecl *> addressTaken, threadEntries;
  /// Starts a thread on a function that it was handed.
  bool startsUnnamedThread = false;
  /// The innermost enclosure around each loop and OpenMP directive.
  llvm::DenseMap<const clang::Stmt *, int> aroundLoop;
};

CallSites findCallSites(const clang::FunctionDecl &function);

/// The calls that initialise the globals in `scope`.
CallSites findStartupCallSites(const clang::DeclContext &scope);

/// The function that `f`, `&f` or a cast of them names; otherwise null.
const clang::FunctionDecl *namedFunction(const clang::Expr &expr);

} // namespace ie

// What a loop's clauses and header say of its variables.
#pragma once

#include "analysis/Update.h"
#include "analysis/Variables.h"
#include "model/Loop.h"

namespace ie {

/// Whose each variable is, inside the loop.
class Sharing {
public:
  explicit Sharing(const LoopInstance &loop);

  /// Each thread has its own.
  bool isPrivate(const clang::VarDecl &variable) const;
  /// A clause of the loop makes a copy, and destroys it at the loop's end.
  bool isCopiedHere(const clang::VarDecl &variable) const {
    return privateHere.count(&variable);
  }
  /// A reduction clause of the loop has it.
  bool isReduced(const clang::VarDecl &variable) const {
    return reduced.count(&variable);
  }
  /// It has the same value before the loop as in it.
  bool isSetBefore(const clang::VarDecl &variable) const;

  /// False if something that the loop declares may be, or hide, one of the
  /// names.
  bool meansTheSameBefore(const Unit &unit, TokenRange tokens) const;

  const Variables changed;
  llvm::SmallVector<const clang::VarDecl *> counters;
  /// Arrays in a reduction clause with a built-in operator.
  std::map<const clang::VarDecl *, Operator> reducedArrays;
  std::set<const clang::VarDecl *> otherReductions;

private:
  const clang::FunctionDecl &function;
  std::optional<Variables> region; ///< Of the enclosing `parallel`.
  bool startsTeam, hidesAnyName = false;
  std::set<const clang::IdentifierInfo *> innerNames;
  std::set<const clang::VarDecl *> privateHere, privateAround, copiedIn,
      reduced;
};

/// `for (i = first; i < bound; ++i)`, or with `<=` or `!=`.
struct CountingLoop {
  const clang::VarDecl *counter;
  const clang::Expr *first, *name,
      *bound; ///< `name` is the counter's, in the test.
  bool includesBound;

  /// True if `expr`, one of those, means the same in a cast before the loop.
  bool canSpell(const clang::Expr &expr, const Unit &unit) const;
};
std::optional<CountingLoop> asCountingLoop(const clang::ForStmt &loop);

/// True if the body only combines operands into its reductions' variables, each
/// by its clause's operator. It then cannot tell how many copies there are.
bool onlyAccumulates(const clang::OMPExecutableDirective &directive,
                     const clang::ASTContext &ast,
                     const std::set<const clang::VarDecl *> &except = {});

} // namespace ie

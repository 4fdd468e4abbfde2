// Reads a loop's pragma and header.
#ifndef IE_LEGALITY_DIRECTIVE_H
#define IE_LEGALITY_DIRECTIVE_H

#include "analysis/EffectAnalysis.h"
#include "legality/Recipe.h"
#include "legality/Refusal.h"
#include "loops/Loop.h"

namespace clang {
class ForStmt;
} // namespace clang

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
  bool isCombined, hidesAnyName = false;
  std::set<const clang::IdentifierInfo *> innerNames;
  std::set<const clang::VarDecl *> privateHere, privateAround, copiedIn;
};

/// `for (i = first; i < bound; ++i)`, or with `<=` or `!=`.
struct CountingLoop {
  const clang::VarDecl *counter;
  const clang::Expr *first, *name,
      *bound; ///< `name` is the counter's, in the test.
  bool includesBound;
};
std::optional<CountingLoop> asCountingLoop(const clang::ForStmt &loop);

/// True if evaluating `expr` once more or once less changes nothing.
bool isPure(const clang::Expr &expr, const Frame &frame,
            EffectAnalysis &effects);

/// True if the body only combines operands into its reductions' variables, each
/// by its clause's operator. It then cannot tell how many copies there are.
bool onlyAccumulates(const clang::OMPLoopDirective &directive,
                     const clang::ASTContext &ast,
                     const std::set<const clang::VarDecl *> &except = {});

/// Fills `pragma`, or says why no executor can stand for this directive. The
/// arrays in `scattered` leave their reduction clauses.
std::optional<Refusal>
readPragma(const LoopInstance &loop, const Sharing &sharing,
           const std::set<const clang::VarDecl *> &scattered, bool scatters,
           EffectAnalysis &effects, Pragma &pragma);

} // namespace ie

#endif

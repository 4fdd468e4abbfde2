// How an address or a value changes from one access of a loop to the next.
#pragma once

#include "analysis/Place.h"
#include "llvm/ADT/SetVector.h"

namespace ie {

/// Decides only what is worth rewriting: nothing's legality rests on it but a
/// copy's, which the runtime checks again.
struct Dependence {
  bool onCounter = false;    ///< On the parallel loop's variable.
  bool onInnerLoop = false;  ///< It advances with an inner loop.
  bool isComputed = false;   ///< Through more than sums and products.
  bool isLoaded = false;     ///< On memory that each iteration picks.
  bool changesArray = false; ///< On a pointer that each iteration picks.

  bool varies() const {
    return onCounter || onInnerLoop || isComputed || isLoaded;
  }
  bool isIrregular() const { return isComputed || isLoaded; }
  /// A walk along a row is as good as sequential, wherever the row starts.
  bool isGather() const { return isLoaded && !onInnerLoop; }
  Dependence &operator|=(const Dependence &other);
};

class DependenceFinder {
public:
  /// `changed` is what the loop does to the variables of its own function.
  DependenceFinder(VariableCache &variables, const Variables &changed,
                   llvm::ArrayRef<const clang::VarDecl *> counters)
      : variables(variables), changed(changed), counters(counters) {}

  /// Of the address of an lvalue, or of the value of anything else.
  Dependence of(const clang::Expr &expr, const Frame &frame);

  /// The lvalues whose contents made the queries so far irregular.
  llvm::SetVector<std::pair<const clang::Expr *, const Frame *>> loads;

private:
  Dependence ofNode(const clang::Expr &expr, const Frame &frame);
  Dependence ofContents(const clang::Expr &lvalue, const Frame &frame);
  Dependence ofVariable(const clang::VarDecl &variable, const Frame &frame);
  Dependence ofCall(const CallParts &call, const clang::Expr &expr,
                    const Frame &frame);
  Dependence ofReturned(const CallParts &call, const Frame &frame) const;

  VariableCache &variables;
  const Variables &changed;
  llvm::ArrayRef<const clang::VarDecl *> counters;
  std::map<std::pair<const clang::VarDecl *, const Frame *>, Dependence> known;
  unsigned depth = 0; ///< Of accessors.
};

} // namespace ie

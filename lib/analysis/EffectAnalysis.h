// Computes the Effects of the unit's functions.
#pragma once

#include "analysis/Effects.h"
#include "analysis/Overriders.h"
#include "analysis/Place.h"
#include <functional>

namespace ie {

struct Unit;

/// The effects of a function that another unit defines, or null if unknown.
using ExternalEffects =
    std::function<const Effects *(const clang::FunctionDecl &)>;

class EffectAnalysis {
public:
  EffectAnalysis(const Unit &unit, ExternalEffects external)
      : unit(unit), external(std::move(external)) {}

  const Effects &of(const clang::FunctionDecl &function);

  /// With all that they call, directly or not, once `of` has run on them.
  std::set<const clang::FunctionDecl *>
  withAllCallees(std::set<const clang::FunctionDecl *> functions);
  /// As far as its calls are known.
  bool isRecursive(const clang::FunctionDecl &function);

  const Overriders &overridersOf(const clang::CXXMethodDecl &method);
  /// What runs when a thread first uses one of the unit's thread-local globals.
  llvm::ArrayRef<const clang::Expr *> threadInitialisers();

  const Unit &unit;
  VariableCache variables;
  unsigned depth = 0; ///< Of the scans under way.

private:
  Effects compute(const clang::FunctionDecl &function);

  ExternalEffects external;
  std::optional<std::vector<const clang::Expr *>> initialisers;
  std::map<const clang::FunctionDecl *, Overriders> overriders;
  std::map<const clang::FunctionDecl *, Effects> known;
  std::map<const clang::FunctionDecl *, std::set<const clang::FunctionDecl *>>
      callees;
};

} // namespace ie

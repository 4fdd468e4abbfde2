// Computes the Effects of the unit's functions.
#ifndef IE_EFFECTS_EFFECTANALYSIS_H
#define IE_EFFECTS_EFFECTANALYSIS_H

#include "effects/Effects.h"
#include "effects/Place.h"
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

  /// The user's functions that `function` calls directly, once `of` has run.
  const std::set<const clang::FunctionDecl *> &
  calleesOf(const clang::FunctionDecl &function) {
    return callees[function.getCanonicalDecl()];
  }

  /// All that a virtual call may reach, or none if another unit may add to
  /// them.
  std::optional<std::vector<const clang::FunctionDecl *>>
  overridersOf(const clang::CXXMethodDecl &method);

  const Unit &unit;
  VariableCache variables;
  unsigned depth = 0; ///< Of the scans under way.

private:
  Effects compute(const clang::FunctionDecl &function);

  ExternalEffects external;
  std::map<const clang::FunctionDecl *, Effects> known;
  std::map<const clang::FunctionDecl *, std::set<const clang::FunctionDecl *>>
      callees;
};

} // namespace ie

#endif

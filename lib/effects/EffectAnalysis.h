// Computes the Effects of the unit's functions.
#ifndef IE_EFFECTS_EFFECTANALYSIS_H
#define IE_EFFECTS_EFFECTANALYSIS_H

#include "effects/Effects.h"
#include <functional>
#include <map>

namespace clang {
class FunctionDecl;
} // namespace clang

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

private:
  const Unit &unit;
  ExternalEffects external;
  std::map<const clang::FunctionDecl *, Effects> known;
};

} // namespace ie

#endif

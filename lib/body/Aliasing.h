// Whether two accesses of one loop can be shown never to overlap.
#pragma once

#include "analysis/Scan.h"
#include "body/Sharing.h"

namespace ie {

/// True only if two lvalues of a function are proved to lie in different
/// objects, whoever calls it.
using AreDisjoint = std::function<bool(
    const clang::FunctionDecl &, const clang::Expr &, const clang::Expr &)>;

class Aliasing {
public:
  Aliasing(const LoopInstance &loop, const Sharing &sharing,
           EffectAnalysis &effects, const AreDisjoint &tracer)
      : function(*loop.function), sharing(sharing), effects(effects),
        tracer(tracer) {}

  /// `array` is what the loop scatters to or gathers from.
  bool mayOverlap(const Access &array, const Access &other) const;

  /// Equal for accesses to one array, as far as the loop's text tells; empty if
  /// it does not tell.
  std::string identityOf(const Access &access) const;

  /// The places of an access, seen from the loop's entry.
  Places anchoredPlacesOf(const Access &access) const;

private:
  bool areApart(const Place &a, const Place &b) const;
  bool mayHaveChangedOwner(const Place &place) const;
  bool isOutOfReach(const Place &object, const Place &other) const;
  bool isRestricted(const Access &access, const Access &other) const;
  bool leaks(const clang::VarDecl &pointer) const;

  const clang::FunctionDecl &function;
  const Sharing &sharing;
  EffectAnalysis &effects;
  const AreDisjoint &tracer;
  mutable std::map<const clang::VarDecl *, bool> leaking;
};

/// The global variable that an access inside a call touches, if the unit has
/// it.
const clang::VarDecl *globalOf(const Access &access,
                               const clang::ASTContext &ast);

} // namespace ie

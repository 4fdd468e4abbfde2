// Checks one instance of a loop, and adds what its executor needs to the recipe
// that all instances share.
#ifndef IE_LEGALITY_RECIPEWRITER_H
#define IE_LEGALITY_RECIPEWRITER_H

#include "legality/Aliasing.h"

namespace ie {

/// What one instance has of a loop's text, by scope and token. An update goes
/// by its first token, and a call by its last.
struct Coverage {
  std::set<std::pair<size_t, size_t>> present, edited;
};

class RecipeWriter {
public:
  RecipeWriter(const Body &body, const Sharing &sharing,
               const Aliasing &aliasing, EffectAnalysis &effects,
               bool isTrusted, Recipe &recipe)
      : body(body), sharing(sharing), aliasing(aliasing), effects(effects),
        unit(effects.unit), isTrusted(isTrusted), recipe(recipe) {}

  /// Makes each guarded update one of a target's.
  std::optional<Refusal> addScatter();
  /// Keeps those of the recipe's sources that this instance has too; the first
  /// instance brings its own.
  std::optional<Refusal> addGathers(bool isFirst, bool scatters);

  /// After a refusal: calls whose accesses could be checked in a copy of the
  /// callee.
  std::set<const clang::Stmt *> callsToEnter;
  Coverage coverage;

private:
  struct Target {
    Access access;
    clang::QualType type;
    Operator family;
    unsigned number;
    bool isReduced;
  };

  std::optional<Refusal> addScopes();
  std::optional<Refusal> addHelper(const Frame &frame);
  std::optional<Refusal> addUpdate(const Body::GuardedUpdate &guarded);
  std::optional<Refusal> checkTarget(const Body::GuardedUpdate &guarded,
                                     const Access &access) const;
  bool mayBeIterationsOwn(const Access &target) const;
  std::optional<Refusal> dropPragmas(llvm::ArrayRef<Body::Located> pragmas);
  std::optional<Refusal> watchAccesses();
  std::optional<UpdateEdit::Row>
  rowOf(const Body::GuardedUpdate &guarded) const;
  void findNeighbours();
  std::optional<WatchEdit> watchOf(const Access &access) const;
  std::optional<WatchEdit>
  watchOfElement(const Access &access,
                 const clang::CXXForRangeStmt &loop) const;
  bool watchWrites(const Access &source, unsigned number,
                   std::set<WatchEdit> &watches) const;
  bool addPreview(const Body::Section &section);
  void addIndexArrays(bool isFirst);
  /// None if the text is not part of what the frame's copy spells.
  std::optional<TokenRange> tokensIn(const Frame &frame,
                                     clang::SourceRange range) const;
  Scope &scopeOf(const Frame &frame) const {
    return recipe.scopes[scopes.at(&frame)];
  }

  const Body &body;
  const Sharing &sharing;
  const Aliasing &aliasing;
  EffectAnalysis &effects;
  const Unit &unit;
  const bool isTrusted;
  Recipe &recipe;
  std::map<const Frame *, size_t> scopes = {{&body.frames.front(), 0}};
  std::vector<Target> targets;
  std::map<size_t, WatchEdit> lockedReads; ///< By position among the accesses.
};

} // namespace ie

#endif

// Turns what one instance's body does into tokens, in the blueprint that all
// instances share. Every kind of access drafts its part with these means.
#pragma once

#include "body/Body.h"

namespace ie {

/// What one instance has of a loop's text, by scope and token. A statement goes
/// by its first token, and a call by its last.
struct Coverage {
  std::set<std::pair<size_t, size_t>> present, edited;
};

class Drafter {
public:
  Drafter(const Body &body, Blueprint &blueprint)
      : blueprint(blueprint), body(body), unit(body.unit),
        sharing(body.sharing), effects(body.effects) {}

  // Helpers.cpp
  /// Gives each helper a scope. Until then, only the loop's own frame has one.
  std::optional<Refusal> copyHelpers();
  size_t scopeOf(const Frame &frame) const { return scopes.at(&frame); }
  /// None if the text is not part of what the frame's copy spells.
  std::optional<TokenRange> tokensIn(const Frame &frame,
                                     clang::SourceRange range) const;
  /// Leaves these directives' own lines out of the copies that there are.
  std::optional<Refusal> dropPragmas(llvm::ArrayRef<Body::Located> pragmas);

  // Watches.cpp
  /// None if no check can be put on the access.
  std::optional<WatchEdit> watchOf(const Access &access) const;

  // Anchors.cpp
  /// An anchor names only variables and their members, so evaluating it cannot
  /// fault, even if the loop runs zero times over null or dangling pointers.
  /// With `mayBeOwner` it may be an object that merely leads to the array.
  std::optional<Anchor> findAnchor(const clang::Expr &access,
                                   const Frame &frame, bool mayBeOwner) const;
  /// For an array that a functor, or a view in one, points to.
  std::optional<Anchor> findMemberAnchor(const Places &array) const;
  void addIndexArrays(bool isFirst);

  // Invariants.cpp
  /// What an executor may read once, before its loop. The compiler cannot hoist
  /// it, since to it each call into the runtime may change anything.
  Invariants findInvariants(const Needs &needs) const;
  /// One that holds all of the access.
  std::optional<Extent> findExtent(const Access &access) const;

  Blueprint &blueprint;
  /// After a refusal: calls whose accesses could be checked in a copy of the
  /// callee.
  std::set<const clang::Stmt *> callsToEnter;
  Coverage coverage;

private:
  std::optional<Refusal> addHelper(const Frame &frame);
  /// None if the text of the call or of the definition cannot be edited.
  std::optional<Scope::Helper> renamed(const Frame &frame) const;
  std::optional<Scope::Helper> handedOver(const Frame &frame) const;
  /// Its second body is dropped only once it is inlined into the loop.
  void inlineCallersOf(const Frame &callee);
  std::optional<WatchEdit>
  watchOfElement(const Access &access,
                 const clang::CXXForRangeStmt &loop) const;

  const Body &body;
  const Unit &unit;
  const Sharing &sharing;
  EffectAnalysis &effects;
  std::map<const Frame *, size_t> scopes = {{&body.frames.front(), 0}};
};

} // namespace ie

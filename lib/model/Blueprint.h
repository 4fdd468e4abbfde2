// All that spelling an executor needs. It speaks of tokens, which a template's
// instances share, and holds no AST pointers.
#pragma once

#include "model/AccessKind.h"
#include "llvm/ADT/SetOperations.h"

namespace ie {

/// An expression that can be evaluated before the loop, for an array's address.
struct Anchor {
  enum class Form { Pointer, Container, Object };
  TokenRange tokens;
  Form form;
};

struct Invariants {
  /// Uses of vectors and of pointer members, by first token.
  std::map<size_t, Anchor> arrays;
  /// Shared scalars, of which each thread may take a copy.
  std::set<std::string> variables;

  void keepCommonWith(const Invariants &other) {
    for (auto at = arrays.begin(); at != arrays.end();) {
      const auto theirs = other.arrays.find(at->first);
      const bool isCommon = theirs != other.arrays.end() &&
                            theirs->second.form == at->second.form;
      at = isCommon ? std::next(at) : arrays.erase(at);
    }
    llvm::set_intersect(variables, other.variables);
  }
};

/// An array whose part that the loop may use is known before the loop.
struct Extent {
  enum class Form {
    Vector,
    Array,   ///< Declared with its size.
    Counted, ///< A pointer, subscripted by the parallel loop's counter.
  };
  TokenRange tokens;
  Form form;
  int64_t step = 1; ///< A counted one's elements for each iteration.
};

/// A plain access that one of a part's holders must hear of.
struct WatchEdit {
  enum class Form {
    Object,
    Part,         ///< An object of which only some may be used.
    Pointer,      ///< To such an object.
    Container,    ///< All of its elements.
    Call,         ///< Of a function that uses the object `name`.
    RangeElement, ///< The declaration in a range `for`, whose body is `body`.
  };
  Form form;
  TokenRange tokens;
  std::string name;
  TokenRange body;

  unsigned holder;
  std::optional<Extent> extent = {}; ///< That the object lies in.

  auto key() const {
    return std::tie(tokens.first, tokens.last, form, name, holder);
  }
  bool operator<(const WatchEdit &other) const { return key() < other.key(); }
};

/// The copy of the loop, or of one function that it calls.
struct Scope {
  struct Helper {
    TokenRange definition;
    size_t name, open;         ///< Its name, and the parenthesis after it.
    size_t callName, callOpen; ///< The same at the call, in scope `caller`.
    size_t caller;
    std::string prefix; ///< Keeps the copy out of other units and instances.
  };
  std::optional<Helper> helper;
  std::map<size_t, TokenRange> dropped; ///< By first token.
};

struct Blueprint {
  std::unique_ptr<Construct> construct;
  /// The leading kind's first. Copy number `n` has the first `n`.
  std::vector<std::pair<const AccessKind *, std::unique_ptr<Part>>> parts;
  std::vector<Scope> scopes = {Scope()}; ///< The loop's own comes first.
  std::set<size_t> labels;
  std::vector<Anchor> indexArrays;
  Invariants invariants;
};

} // namespace ie

// All that spelling an executor needs. It speaks of tokens, which a template's
// instances share, and holds no AST pointers.
#pragma once

#include "model/AccessKind.h"
#include "llvm/ADT/SetOperations.h"

namespace ie {

/// An expression that can be evaluated before the loop, for an array's address.
struct Anchor {
  enum class Form { Pointer, Container, Object, Member };
  TokenRange tokens;
  Form form;
  /// A member is the pointer at this offset of an object, such as a closure.
  int64_t offset = 0;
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
  /// For the object of a virtual call, as <ie/virtual.h> takes them.
  std::string classes = {};
  int64_t bytes = 0;

  auto key() const {
    return std::tie(tokens.first, tokens.last, form, name, holder, classes,
                    bytes);
  }
  bool operator<(const WatchEdit &other) const { return key() < other.key(); }
};

/// How an executor reaches its copy of a function; see <ie/bodies.h>.
enum class Entrance {
  Name,         ///< The copy follows the function, under another name.
  CallOperator, ///< Likewise, for a functor.
  Handover,     ///< The function has the copy as a second body.
};

/// The copy of the loop, or of one function that it calls.
struct Scope {
  struct Helper {
    Entrance entrance;
    TokenRange definition; ///< For a handover, the body alone.
    TokenRange name;       ///< Up to the parenthesis of the parameters.
    /// In scope `caller`: from the name up to the parenthesis, or for a
    /// handover the whole call.
    TokenRange call;
    size_t caller;
    /// Keeps the copy out of other units and instances.
    std::string prefix = {};
    /// The scope whose copy defines the function anew, as it does a lambda.
    std::optional<size_t> host = {};
    /// What a handover, or its callers, put before some of their own tokens.
    std::vector<std::pair<size_t, std::string>> marks = {};
    /// The call's `)`, or its operator, which tells it from others.
    size_t closes = 0;
    /// The token before which the copy is declared, and the last of its header.
    std::optional<std::pair<size_t, size_t>> prototype = {};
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

  TokenRange textOf(size_t scope) const {
    return scope ? scopes[scope].helper->definition : construct->body;
  }
  bool hasHandover() const {
    return llvm::any_of(scopes, [](const Scope &scope) {
      return scope.helper && scope.helper->entrance == Entrance::Handover;
    });
  }
};

} // namespace ie

// Follows an lvalue back to the objects that it may lie in.
#pragma once

#include "origins/Flows.h"
#include <functional>
#include <map>
#include <set>
#include <tuple>

namespace clang {
class CallExpr;
class ValueDecl;
} // namespace clang

namespace ie {

struct Origin {
  enum class Kind {
    Variable,   ///< The storage of the declaration `name`.
    Allocation, ///< A block that the expression `name` allocated.
    /// The elements of the `std::vector` that `name` declares, if that is
    /// known. Vectors trade storage, so two names may be one array.
    Elements,
    /// What the field `name` refers to, which may be anything.
    Member,
    Unknown,
  };
  Kind kind = Kind::Unknown;
  const void *name = nullptr;

  bool operator<(const Origin &other) const {
    return std::tie(kind, name) < std::tie(other.kind, other.name);
  }
};
using Origins = std::set<Origin>;

class Tracer {
public:
  /// Selects calls.
  using Context = std::function<bool(const clang::Expr *)>;

  /// Answers hold for every caller, unless `context` is given: a function that
  /// one of those calls names then takes its arguments from them alone.
  explicit Tracer(const Flows &flows, Context context = {})
      : flows(flows), context(std::move(context)) {}

  /// The objects that an lvalue may lie in, or that a pointer or a vector's
  /// iterator may point into.
  const Origins &trace(const clang::Expr &expr) {
    return solve({&expr, nullptr, false});
  }
  /// Likewise for the elements of a `std::vector`.
  const Origins &traceElements(const clang::Expr &vector) {
    return solve({&vector, nullptr, true});
  }

  /// True only if two lvalues of `function` can never lie in one object.
  bool areDisjoint(const clang::FunctionDecl &function, const clang::Expr &a,
                   const clang::Expr &b);

private:
  /// An expression, or else what a declaration refers to or returns.
  struct Question {
    const clang::Expr *expr;
    const clang::ValueDecl *decl;
    bool ofElements; ///< The object is a vector, whose elements are wanted.

    bool operator<(const Question &other) const {
      return std::tie(expr, decl, ofElements) <
             std::tie(other.expr, other.decl, other.ofElements);
    }
  };
  class Search;

  const Origins &solve(const Question &question);

  const Flows &flows;
  const Context context;
  /// Only finished searches: what one passes on its way may be in a cycle.
  std::map<Question, Origins> answers;
};

} // namespace ie

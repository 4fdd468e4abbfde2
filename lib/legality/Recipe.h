// All that spelling an executor needs. It speaks of tokens, which a template's
// instances share, and holds no AST pointers.
#ifndef IE_LEGALITY_RECIPE_H
#define IE_LEGALITY_RECIPE_H

#include "edits/Wrap.h"
#include "legality/Refusal.h"
#include "loops/Update.h"
#include "llvm/ADT/SetOperations.h"
#include <set>

namespace ie {

/// The three ways to begin, as in <ie/loop.h>.
enum class Shape { Combined, Team, Solo };

struct Clause {
  std::string name;
  TokenRange tokens;
};

struct Pragma {
  Shape shape = Shape::Combined;
  TokenRange loop, body; ///< From `for` on, and the innermost collapsed body.
  /// Those that the copy keeps as they are.
  std::vector<Clause> clauses;
  /// What is left of each reduction clause once its arrays are taken out.
  struct Reduction {
    TokenRange modifiers;
    std::vector<TokenRange> items;
  };
  std::vector<Reduction> reductions;
  /// Each such array, and the length of its section if it has one.
  std::vector<std::pair<TokenRange, std::optional<TokenRange>>> reducedArrays;

  enum class Schedule { Default, Static, Dynamic, Guided, Other };
  Schedule schedule = Schedule::Default;
  std::optional<TokenRange> scheduleClause, chunk, threads, condition;
  struct Bounds {
    TokenRange first, bound;
    bool includesBound;
    std::string type; ///< The counter's, to which the loop converts both.
  };
  std::optional<Bounds> bounds; ///< Of a loop that counts up by one.
  /// Constants of an enclosing function, in the header of a lambda's loop.
  /// Clang would want them captured once the construct is split.
  std::vector<size_t> outerConstants;
  bool hasNowait = false, isBound = false;
  /// A solo loop's own barrier must move to after the threads' flushes.
  bool flushesFirst = false;
  /// No clause ties a value to a thread or to the order of iterations.
  bool isStateless = true;
  /// The construct may hold a barrier, to copy a variable in or out.
  bool holdsBarrier = false;
};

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

struct UpdateEdit {
  TokenRange statement, element;
  bool isPointer, isComplex;
  bool endsInSemicolon; ///< False if the statement's own is still to come.
  struct Term {
    Operator op;
    std::optional<TokenRange> operand;
    std::string conversion; ///< The type to cast the operand to, if any.
  };
  std::vector<Term> terms;
  unsigned target;
  /// An inner loop that makes this update to adjacent elements.
  struct Row {
    TokenRange loop, init, condition, counter, bound;
  };
  std::optional<Row> row;
  /// Updates at fixed distances share a check. Distances are in elements.
  struct Reach {
    int64_t lowest = 0, highest = 0;
  };
  std::optional<Reach> followers = {};
  std::optional<int64_t> fromLeader = {};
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
};

/// A plain access that a target or a source must hear of.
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
  bool isSource;
  unsigned holder;
  std::optional<Extent> extent = {}; ///< That the object lies in.

  auto key() const {
    return std::tie(tokens.first, tokens.last, form, name, isSource, holder);
  }
  bool operator<(const WatchEdit &other) const { return key() < other.key(); }
};

/// With locked reads, a thread may have to wait for its turn, and must not do
/// so halfway through what was under a lock. So it first shows the runtime each
/// address that it will use there.
struct Preview {
  TokenRange
      opener; ///< The call that sets the lock, or the body of `critical`.
  bool isCritical;
  std::map<size_t, TokenRange>
      reads;                ///< By last token, so inner ones come first.
  std::set<size_t> updates; ///< Keys of `Scope::updates`.
};

/// The changes to the copy of the loop, or of one function that it calls.
struct Scope {
  struct Helper {
    TokenRange definition;
    size_t name, open;         ///< Its name, and the parenthesis after it.
    size_t callName, callOpen; ///< The same at the call, in scope `caller`.
    size_t caller;
    bool needsStatic;
  };
  std::optional<Helper> helper;
  std::map<size_t, UpdateEdit> updates; ///< By first token.
  std::set<WatchEdit> watches;
  /// Guards to drop, and lock calls to reduce to their argument.
  std::map<size_t, TokenRange> dropped;
  std::map<size_t, std::pair<TokenRange, TokenRange>> locks;
  std::map<size_t, Preview> previews; ///< By the first token of the opener.
  std::set<size_t> labels;
};

struct Recipe {
  Pragma pragma;
  std::vector<Scope> scopes; ///< The loop's own comes first.

  struct Target {
    std::string identity;
    std::optional<Anchor> base;
  };
  std::vector<Target> targets;
  struct Source {
    TokenRange load;
    bool mayCopy, isInEveryInstance;
  };
  std::vector<Source> sources;
  std::vector<Anchor> indexArrays;
  Invariants invariants;

  bool isReplayable = true;
  bool isFenced = false,
       seesOriginal = false; ///< As the traits in <ie/loop.h>.
  /// Set if a read under a lock may be of a target: the refusal that is due if
  /// some section then lacks a Preview.
  std::optional<Refusal> lockedRead;
  bool lacksPreview = false;
  bool mayWait = false;     ///< One iteration may wait for another.
  bool mindsThread = false; ///< The body can tell which thread runs it.
};

} // namespace ie

#endif

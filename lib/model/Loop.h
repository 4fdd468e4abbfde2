// A parallel loop, and the interface of the forms that one can have.
#pragma once

#include "base/Refusal.h"
#include "text/Wrap.h"
#include "clang/AST/StmtOpenMP.h"
#include <memory>
#include <set>

namespace ie {

class Body;
class Executor;

/// A loop as one function has it: a template has one for each instantiation.
struct LoopInstance {
  const clang::FunctionDecl *function;
  const clang::OMPExecutableDirective *directive;
  /// The directives around it in that function, outermost first.
  std::vector<const clang::OMPExecutableDirective *> enclosing;
  /// The user's lambda or functor that a template's loop is given, if any.
  const clang::CXXRecordDecl *given = nullptr;

  /// By a comment on the loop, or before what it is given. One before a region
  /// opts out all of its loops.
  bool isOptedOut(const Unit &unit) const;
  bool isTrusted(const Unit &unit) const;
  /// Null if the directive leaves the counting to its code.
  const clang::OMPLoopDirective *counted() const {
    return llvm::dyn_cast<clang::OMPLoopDirective>(directive);
  }
  /// What a thread runs: one iteration, or else the whole region.
  const clang::Stmt &body() const {
    return *(counted() ? counted()->getBody() : directive->getRawStmt());
  }
};

/// What an executor asks of the construct around it.
struct Needs {
  /// Updates wait in the lanes, so no thread may see them before those close.
  bool defers = false;
  /// A plan holds only while each iteration stays on its thread.
  bool wantsStableThreads = false;
  /// Arrays that leave their reduction clauses.
  std::set<const clang::VarDecl *> takenArrays = {};
  /// The body must not also run as written, in slices of an execution: it is
  /// too long to compile twice, or would then make calls unchecked.
  bool runsWhole = false;
};

/// What the runtime is told of a loop, as C text; see <ie/loop.h>.
struct SiteText {
  std::set<std::string> traits;
  size_t targets = 0, sources = 0;
  /// A bit for each target, or else source, that a guide should trace.
  unsigned traced = 0;
  std::string validBits;
  std::vector<std::string> keys; ///< Addresses that select a plan.

  void addTraits(std::initializer_list<std::pair<bool, const char *>> rows) {
    for (const auto &[holds, trait] : rows)
      if (holds)
        traits.insert(trait);
  }
};

/// What a form knows of one loop: tokens, which all its instances share.
class Construct {
public:
  virtual ~Construct() = default;

  /// Fills this in, or says why no executor can stand for the construct.
  virtual std::optional<Refusal> read(const Body &, const Needs &) = 0;
  /// Keeps what another instance has too. False if one text cannot serve both.
  virtual bool meet(const Construct &other) = 0;
  virtual void describe(SiteText &, const Executor &) const = 0;
  /// The frame: the branch, and the executor's copies inside it.
  virtual std::vector<Wrap> spell(const Executor &) const = 0;

  TokenRange code, body; ///< All after the pragma, and LoopInstance::body.
  struct Bounds {
    TokenRange first, bound;
    bool includesBound;
    std::string type; ///< The counter's, to which the loop converts both.
    std::string counter;
    /// Every compiler counts the trips as that conversion does, and a local of
    /// that name can stand for the counter.
    bool isPortable;

    std::string trips(const Unit &unit) const;
  };
  std::optional<Bounds> bounds; ///< Of a loop that counts up by one.
  bool startsTeam = false;      ///< So one thread decides for all.
  bool teamMeets = false;       ///< The threads may wait for each other.
  /// It may hold a barrier of its own, to copy a variable in or out.
  bool holdsBarrier = false;
  /// The user's text must not run after the frame, so a copy stands in for it.
  bool needsStandIn = false;
};

struct UnservedAccess {
  const clang::Stmt *site = nullptr;
  bool updates = false;
};

struct LoopForm {
  llvm::StringRef name;
  bool (*recognises)(const clang::OMPExecutableDirective &);
  std::unique_ptr<Construct> (*createConstruct)();
  /// Instead of that, for a form that has no executor.
  UnservedAccess (*findUnserved)(const clang::OMPExecutableDirective &) =
      nullptr;
};

/// One loop in the source text, for all of its instances or for some.
struct Loop {
  const LoopForm *form;
  LoopInstance written; ///< In the template's pattern, if there is one.
  /// Empty for a template that the unit never instantiates.
  std::vector<LoopInstance> instances;

  /// Holds in these instances and in no others. Empty if there are no others.
  std::string condition = {};
  std::vector<Wrap> tags = {}; ///< What that asks for.
  /// For reports: its function, and what that is given.
  std::string title = {};
};

} // namespace ie

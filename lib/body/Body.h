// One instance of a loop: what its body does, and the readers that sort its
// irregular accesses. The body is scanned once, for all of them.
#pragma once

#include "analysis/Dependence.h"
#include "body/Aliasing.h"
#include "frontend/Unit.h"
#include "model/Blueprint.h"
#include "text/Text.h"
#include <deque>

namespace ie {

class Body : public Scan {
public:
  /// The calls in `entered` are looked into, as are those that synchronise: the
  /// executor may call a copy of each such helper. One that `searches` looks
  /// into all that may gather, with a copy or without, and cannot be drafted.
  Body(const LoopInstance &loop, llvm::ArrayRef<const AccessKind *> kinds,
       EffectAnalysis &effects, const AreDisjoint &areDisjoint,
       std::set<const clang::Stmt *> entered, bool searches = false);

  const LoopInstance &loop;
  const Unit &unit;
  const bool isTrusted;
  const std::set<const clang::Stmt *> entered;
  const bool searches;
  const Sharing sharing;
  const Aliasing aliasing;
  DependenceFinder dependence; ///< Its loads are the index arrays'.
  std::vector<std::unique_ptr<Reader>> readers; ///< One for each kind.
  using Scan::effects, Scan::locator, Scan::updatesSeen;

  struct Located {
    const clang::Stmt *stmt;
    const Frame *frame;
  };
  /// The loop's own frame, then one for each helper call.
  std::deque<Frame> frames;
  struct HelperCall {
    const clang::CallExpr *expr;
    std::optional<Entrance> entrance;
    bool dropsResult; ///< It gives a number that nothing uses.
  };
  std::map<const Frame *, HelperCall> helperCalls;
  /// An executor drops each `simd` and nested `parallel for`. The last is a
  /// `simd` that cannot just be dropped.
  std::vector<Located> innerPragmas;
  const clang::Stmt *neededSimd = nullptr;
  /// A `cancel` or `scan`, which ties the body to its own construct.
  const clang::Stmt *cancels = nullptr;
  /// The range `for` whose variable each implicit load initialises.
  std::map<const clang::Stmt *, const clang::CXXForRangeStmt *> rangeLoads;
  /// Those of a lambda's capture list have no text that could be watched.
  std::set<const clang::Stmt *> captureLoads;
  /// Locks that a reader has taken, and `updatesSeen`, are not in
  /// `synchronises`.
  bool takesLocks = false;
  /// True if the loop, or a helper that it enters, has a handler.
  bool catches() const;
  /// The elements of those updates, and the loads that a reader may gather.
  struct Irregular {
    Access access;
    bool isIrregular; ///< An update need not be.
  };
  std::vector<Irregular> updated, gathered;
  /// A virtual call that another unit's class may take, and whose object an
  /// executor can check; see <ie/virtual.h>. It counts as an unknown call.
  struct VirtualCall {
    const clang::CallExpr *expr;
    const Frame *frame;
    WatchEdit check;
    /// What the known overriders read of their object. These are not among
    /// `accesses`, as the check can watch them.
    std::vector<Access> objectReads;
    int64_t objectBytes;
  };
  std::vector<VirtualCall> virtualCalls;
  /// Why something that may be an irregular access does not count as one.
  std::optional<Refusal> nearMiss;

  const clang::Stmt &codeOf(const Frame &frame) const {
    return frame.caller ? *frame.function->getBody() : loop.body();
  }
  bool dropsResult(const Frame &frame) const {
    return frame.caller && helperCalls.at(&frame).dropsResult;
  }
  bool isPrivate(const Places &places) const;
  /// True also for what is reached through a variable of the iteration's whose
  /// value is not known.
  bool mayBeOwn(const Place &place) const;
  /// Unlike `dependence`, it notes no load.
  Dependence dependenceOf(const clang::Expr &expr, const Frame &frame) const {
    return DependenceFinder(effects.variables, sharing.changed,
                            sharing.counters)
        .of(expr, frame);
  }
  /// A store by which the address of an iteration's own memory could reach a
  /// pointer that seems shared. Null if there is none.
  const Access *findPointerStore() const;
  /// The tokens of a variable that is set before the loop, or of a member of
  /// one or of `this`, if they can be spelled there.
  std::optional<TokenRange> nameBeforeLoop(const clang::Expr &expr) const;
  /// True if the executor could call a copy of what this statement calls.
  bool canEnter(const clang::Stmt &call, const Frame &frame) const;

  // For the readers, during the scan.

  void scanSequence(llvm::ArrayRef<const clang::Stmt *> statements,
                    const Frame &frame);
  /// How far a reader has claimed the code that is being scanned.
  enum class Claim { None, Operand, Whole } claim = Claim::None;
  void scanClaimed(const clang::Stmt &code, const Frame &frame, Claim how);
  const clang::ForStmt *innermostLoop = nullptr;

private:
  bool intercept(const clang::Stmt &stmt, const Frame &frame) override;
  void scanClauses(const clang::OMPExecutableDirective &directive,
                   const Frame &frame);
  void scanStatement(const clang::Stmt &stmt, const Frame &frame);
  void scanNested(const clang::OMPParallelForDirective &nested,
                  const Frame &frame);
  bool scanControl(const clang::Stmt &stmt, const Frame &frame);
  bool enterHelper(const clang::Stmt &stmt, const Frame &frame);
  bool dropsResultOf(const clang::CallExpr &call, const Frame &frame) const;

  // VirtualCalls.cpp
  bool takeVirtualCall(const clang::Stmt &stmt, const Frame &frame);

  // Entrances.cpp
  /// Null unless the call is known to run that text, and is not recursive.
  const clang::FunctionDecl *definitionOf(const CallParts &call,
                                          const Frame &frame) const;
  std::optional<Entrance> entranceTo(const clang::CallExpr &call,
                                     const clang::FunctionDecl &helper,
                                     const Frame &frame) const;
  bool isDefinedInCopy(const clang::FunctionDecl &helper,
                       const Frame &frame) const;
  bool canHandOver(const clang::CallExpr &call,
                   const clang::FunctionDecl &helper, const Frame &frame) const;

  /// The innermost that is being scanned.
  const clang::Stmt *statement = nullptr;
};

} // namespace ie

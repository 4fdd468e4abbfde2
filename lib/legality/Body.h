// Sorts what a loop body does into guarded updates, gathers and plain accesses.
#ifndef IE_LEGALITY_BODY_H
#define IE_LEGALITY_BODY_H

#include "analysis/Scan.h"
#include "legality/Directive.h"
#include "loops/Dependence.h"
#include <deque>

namespace clang {
class CXXForRangeStmt;
class OMPAtomicDirective;
} // namespace clang

namespace ie {

class Body : public Scan {
public:
  /// The calls in `entered` are looked into, as are those that synchronise: the
  /// executor will call a copy of each such helper.
  Body(const LoopInstance &loop, const Sharing &sharing,
       EffectAnalysis &effects, const std::set<const clang::Stmt *> &entered);

  enum class Guard { Atomic, Lock, Reduction };
  struct GuardedUpdate {
    Update update;
    const Frame *frame;
    Guard guard;
    Places places;
    /// A loop that does nothing else, if this is the body of one.
    const clang::ForStmt *soleLoop;
  };
  struct Located {
    const clang::Stmt *stmt;
    const Frame *frame;
  };

  /// The loop's own frame, then one for each helper call.
  std::deque<Frame> frames;
  std::map<const Frame *, const clang::CallExpr *> helperCalls;
  std::vector<GuardedUpdate> updates;
  /// Guards that a scatter executor does without.
  std::vector<Located> pragmas, lockCalls, atomicRefs;
  /// No executor runs under `simd`. The last is one that cannot just be
  /// dropped.
  std::vector<Located> simdPragmas;
  const clang::Stmt *neededSimd = nullptr;
  /// A `cancel` or `scan`, which ties the body to its own construct.
  const clang::Stmt *cancels = nullptr;
  /// Irregular loads of a scalar, in the loop's own text.
  std::vector<const clang::Expr *> gathers;
  std::set<const clang::Expr *>
      guardedGathers; ///< Those in an update's operand.
  /// The range `for` whose variable each implicit load initialises.
  std::map<const clang::Stmt *, const clang::CXXForRangeStmt *> rangeLoads;
  /// Code under a lock or `critical` that no other encloses.
  struct Section {
    Located opener; ///< The directive, or the call that sets the lock.
    llvm::SmallVector<const clang::Stmt *> statements;
    size_t firstAccess, endAccess, firstUpdate, endUpdate;
  };
  std::vector<Section> sections;

  bool hasIrregularUpdate = false;
  /// The first thing that rules out a scatter executor.
  std::optional<Refusal> obstacle;
  /// Why something that may be an irregular update does not count as one.
  std::optional<Refusal> nearMiss;
  DependenceFinder dependence;

  const clang::Stmt &codeOf(const Frame &frame) const {
    return frame.caller ? *frame.function->getBody() : loopBody;
  }
  bool isPrivate(const Places &places) const;
  /// A store by which the address of an iteration's own memory could reach a
  /// pointer that seems shared. Null if there is none.
  const Access *findPointerStore() const;
  /// True if the executor could call a copy of what this statement calls.
  bool canEnter(const clang::Stmt &call, const Frame &frame) const;

private:
  bool intercept(const clang::Stmt &stmt, const Frame &frame) override;
  void scanClauses(const clang::OMPLoopDirective &directive,
                   const Frame &frame);
  void scanStatement(const clang::Stmt *stmt, const Frame &frame);
  bool scanControl(const clang::Stmt &stmt, const Frame &frame);
  void scanSequence(llvm::ArrayRef<const clang::Stmt *> statements,
                    const Frame &frame);
  bool scanAtomicRef(const clang::Stmt &first, const clang::Stmt &second,
                     const Frame &frame);
  void scanLocked(const clang::Stmt &opener,
                  llvm::ArrayRef<const clang::Stmt *> statements,
                  const Frame &frame);
  void scanAtomic(const clang::OMPAtomicDirective &atomic, const Frame &frame);
  void noteAtomicUse(const clang::Stmt &stmt, const Frame &frame);
  bool scanUpdate(const clang::Stmt &stmt, const Frame &frame);
  void addUpdate(const Update &update, Guard guard, const Frame &frame);
  bool enterHelper(const clang::Stmt &stmt, const Frame &frame);
  void noteGather(const clang::Stmt &stmt, const Frame &frame);
  void noteObstacle(Reason reason, const clang::Stmt &where);

  const clang::Stmt &loopBody;
  const Unit &unit;
  const Sharing &sharing;
  const std::set<const clang::Stmt *> &entered;
  const clang::ForStmt *innermostLoop = nullptr;
  unsigned lockDepth = 0, atomicDepth = 0;
};

} // namespace ie

#endif

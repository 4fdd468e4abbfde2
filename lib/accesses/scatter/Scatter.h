// Scatters: guarded updates of irregular elements. An executor drops the
// guards, and defers the updates.
#pragma once

#include "body/Drafter.h"

namespace ie {

/// The type to which the original converts an operand and the executor would
/// not by itself; empty if there is none.
std::string conversionOf(const Update &update, const Update::Term &term,
                         const clang::ASTContext &ast);

enum class Arithmetic {
  Unsupported,
  Rounds, ///< An operand is wider than the element, so logging one rounds it.
  Exact,
};
/// Whether partial results in the element's type add up to the original's.
Arithmetic arithmeticOf(const Update &update, const clang::ASTContext &ast);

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
  bool isAtomicObject; ///< The element is the number inside.
  /// An inner loop that makes this update to adjacent elements.
  struct Row {
    TokenRange loop, init, condition, counter, bound;
    /// The first and last tokens of loads that walk along rows of their own.
    std::set<std::pair<size_t, size_t>> operands;
  };
  std::optional<Row> row;
  /// Updates at fixed distances share a check. Distances are in elements.
  struct Reach {
    int64_t lowest = 0, highest = 0;
  };
  std::optional<Reach> followers = {};
  std::optional<int64_t> fromLeader = {};
  bool isInAtomicView = false;
  /// As IE_SUM_BY_CALL names it; empty if that cannot make this update.
  std::string sumType = {};
  /// A statement, without its semicolon, that gives an unused result a value.
  std::string result = {};
};

/// With locked reads, a thread may have to wait for its turn, and must not do
/// so halfway through what was under a lock. So it first shows the runtime each
/// address that it will use there.
struct Preview {
  TokenRange opener; ///< What sets the lock, or the body of `critical`.
  bool isCritical;
  std::map<size_t, TokenRange>
      reads;                ///< By last token, so inner ones come first.
  std::set<size_t> updates; ///< Keys of `Edits::updates`.
};

/// With more, each update calls out for its slot.
constexpr size_t mostInlineUpdates = 128;

struct ScatterPart : Part {
  struct Target {
    std::string identity;
    std::optional<Anchor> base;
  };
  std::vector<Target> targets;
  std::optional<unsigned> firstIrregular; ///< Among those.
  struct Edits {
    std::map<size_t, UpdateEdit> updates; ///< By first token.
    std::set<WatchEdit> watches;
    /// Lockings, each to be reduced to its lock.
    std::map<size_t, std::pair<TokenRange, TokenRange>> locks;
    std::map<size_t, Preview> previews; ///< By the first token of the opener.
    std::set<size_t> unrolled;          ///< The `for` of each such loop.
  };
  std::vector<Edits> scopes;
  /// As the traits in <ie/loop.h>.
  bool isReplayable = true, isFenced = false, seesOriginal = false;
  /// Set if a read under a lock may be of a target: the refusal that is due if
  /// some section then lacks a Preview.
  std::optional<Refusal> lockedRead;
  bool lacksPreview = false;
  bool isLong = false; ///< In some instance.
  /// The scope and the last token of each virtual call that has a check.
  std::set<std::pair<size_t, size_t>> checkedCalls;

  // Edits.cpp
  std::unique_ptr<Part> clone() const override {
    return std::make_unique<ScatterPart>(*this);
  }
  bool isEmpty() const override { return targets.empty(); }
  bool admitsOthers(const Construct &construct) const override {
    return construct.startsTeam && !lockedRead && !isLong;
  }
  void describe(SiteText &, const Executor &) const override;
  std::string open(const Executor &) const override;
  Handles handles(const Executor &) const override;
  void change(Copy &, size_t scope, const Executor &) const override;
  void print(llvm::raw_ostream &, const Unit &) const override;
};

/// Each spelling reports to it what it has found.
class ScatterReader : public Reader {
public:
  explicit ScatterReader(Body &body) : body(body), unit(body.unit) {}

  size_t take(llvm::ArrayRef<const clang::Stmt *>, const Frame &) override;
  void seeSynchronising(const clang::Stmt &, const Frame &) override;
  bool finds() const override { return hasIrregularUpdate; }
  std::optional<Refusal> checkLead(Needs &) const override;
  std::optional<Refusal> draft(Drafter &, std::unique_ptr<Part> &,
                               bool leads) override;

  bool isLong() const { return updates.size() > mostInlineUpdates; }

  enum class Guard { Atomic, Lock, Reduction };
  /// Scans the update's element and operands too.
  void addUpdate(const Update &update, Guard guard, const Frame &frame);
  void scanLocked(const clang::Stmt &opener,
                  llvm::ArrayRef<const clang::Stmt *> statements,
                  const Frame &frame);
  /// Rules an executor out. An irregular `element` still makes this a scatter.
  void addObstacle(Reason reason, const clang::Stmt &where,
                   const clang::Expr *element = nullptr,
                   const Frame *frame = nullptr);

  Body &body;
  const Unit &unit;
  struct GuardedUpdate {
    Update update;
    const Frame *frame;
    Guard guard;
    Places places;
    /// A loop that does nothing else, if this is the body of one.
    const clang::ForStmt *soleLoop;
  };
  std::vector<GuardedUpdate> updates;
  /// What an executor does without: directives and whole statements.
  std::vector<Body::Located> pragmas, needless;
  /// Statements that set or unset a lock, each with the lock's expression.
  std::vector<std::pair<Body::Located, const clang::Expr *>> lockings;
  /// Code under a lock or `critical` that no other encloses.
  struct Section {
    Body::Located opener; ///< The directive, or what sets the lock.
    llvm::SmallVector<const clang::Stmt *> statements;
    size_t firstAccess, endAccess, firstUpdate, endUpdate;
  };
  std::vector<Section> sections;
  unsigned lockDepth = 0;

private:
  bool hasIrregularUpdate = false;
  std::optional<Refusal> obstacle;
};

/// One way to write a guard or an update. It works as Reader::take does.
using Spelling = size_t(ScatterReader &, llvm::ArrayRef<const clang::Stmt *>,
                        const Frame &);
#define IE_SPELLING(name) Spelling name;
#include "Registry.def"

/// A `__sync` or `__atomic` builtin, or an update of an atomic object or
/// through a `std::atomic_ref`. `reference` is a variable of the last class,
/// whose initializer may stand for it.
std::optional<Update>
matchAtomicCall(const clang::Stmt &statement, const clang::ASTContext &ast,
                const clang::VarDecl *reference = nullptr);
/// The `x` of a construction `C(x)` that is no copy, and converts `x` by no
/// code of the user's; or else null.
const clang::Expr *soleArgumentOf(const clang::Expr &made);
/// The `x` of `std::atomic_ref<T>(x)`.
const clang::Expr *atomicRefTarget(const clang::Expr &object);
/// The `T` of `std::atomic<T>` or `_Atomic T`, if that is a number; or else
/// null.
clang::QualType numberInAtomic(clang::QualType type);
/// A method's object, or the pointer to it. Null if no text gives just that, as
/// with an implicit `this` or an overloaded `->`.
const clang::Expr *writtenObjectOf(const CallParts &call);

/// Checks one instance's updates, and adds them to the part.
class TargetDrafter {
public:
  TargetDrafter(const ScatterReader &reader, Drafter &drafter,
                ScatterPart &part)
      : reader(reader), body(reader.body), unit(body.unit),
        effects(body.effects), sharing(body.sharing), aliasing(body.aliasing),
        drafter(drafter), construct(*drafter.blueprint.construct), part(part) {}
  std::optional<Refusal> run();

private:
  using Guard = ScatterReader::Guard;
  using GuardedUpdate = ScatterReader::GuardedUpdate;
  struct Target {
    Access access;
    clang::QualType type;
    Operator family;
    unsigned number;
    bool isReduced;
  };

  // Targets.cpp
  std::optional<Refusal> dropGuards();
  std::optional<Refusal> addUpdate(const GuardedUpdate &guarded);
  std::optional<Refusal> checkTarget(const GuardedUpdate &guarded,
                                     const Access &access) const;
  bool mayBeIterationsOwn(const Access &target) const;
  // Previews.cpp
  std::optional<Refusal> watchAccesses();
  std::optional<Refusal> checkVirtualCalls();
  bool addPreview(const ScatterReader::Section &section);
  // Rows.cpp
  std::optional<UpdateEdit::Row> rowOf(const GuardedUpdate &guarded) const;
  void findNeighbours();
  // Unrolling.cpp
  /// Gives the updates that `code` has once its loops are unrolled.
  uint64_t unrollIn(const clang::Stmt &code, const Frame &frame);

  ScatterPart::Edits &editsOf(const Frame &frame) const {
    return part.scopes[drafter.scopeOf(frame)];
  }

  const ScatterReader &reader;
  const Body &body;
  const Unit &unit;
  EffectAnalysis &effects;
  const Sharing &sharing;
  const Aliasing &aliasing;
  Drafter &drafter;
  const Construct &construct;
  ScatterPart &part;
  std::vector<Target> targets;
  std::map<size_t, WatchEdit> lockedReads; ///< By position among the accesses.
};

} // namespace ie
